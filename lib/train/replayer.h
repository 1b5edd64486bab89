#pragma once

#include <functional>
#include <map>
#include <vector>

#include "nn/weights.h"

namespace kobushi {

// What the forward and backward passes of a step leave behind.
struct Gradients {
  NamedTensors losses;
  std::vector<Tensor> values;
};

// Launching a step's thousands of small kernels takes a GPU longer than running them. So after a few plain
// runs the passes are recorded as a CUDA graph, which is then replayed on new inputs.
class Replayer {
 public:
  // On a GPU, the calling thread moves to a stream that can be recorded.
  Replayer(torch::Device device, bool eager);

  // If so, inputs should come in few shapes: each gets its own graph.
  bool records() const { return records_; }

  // Moves `inputs` from the CPU to the device, and runs `passes`, which reads them. For one `variant` and one
  // set of shapes, `passes` must always launch the same kernels, and must copy nothing to or from the CPU.
  // The result holds until the next call.
  Gradients run(int variant, const std::vector<Tensor*>& inputs, const std::function<Gradients()>& passes);

 private:
  struct Recording;

  torch::Device device_;
  bool records_;
  std::map<std::vector<int64_t>, std::shared_ptr<Recording>> recordings_;
};

}  // namespace kobushi
