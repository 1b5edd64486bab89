#pragma once

#include <string>
#include <vector>

#include "nn/weights.h"

namespace kobushi {

struct AdamOptions {
  double beta1 = 0.9;
  double beta2 = 0.999;
  double epsilon = 1e-8;
  double weight_decay = 0;  // decoupled, and only on matrices and kernels
  double clip_norm = 0;     // of all gradients together; 0 for no clipping
};

// AdamW in one fused pass. Unlike LibTorch's, its state is named tensors that go into a checkpoint.
class AdamW {
 public:
  AdamW(const Module& module, const AdamOptions& options);

  const std::vector<Tensor>& parameters() const { return parameters_; }
  // Takes a gradient for each of `parameters`, and returns their norm before clipping.
  Tensor step(const std::vector<Tensor>& gradients, double rate);
  NamedTensors state(const std::string& prefix) const;

 private:
  AdamOptions options_;
  std::vector<std::string> names_;
  std::vector<Tensor> parameters_, means_, squares_;
  size_t decayed_ = 0;  // how many of the parameters, from the first, have weight decay
  Tensor steps_;
};

// A factor for the learning rate: it warms up over the first 4 % of the steps, and falls to 0 along a cosine.
double cosine_decay(int64_t step, int64_t steps);

// The gradient of `loss` for each of `parameters`; zero for those that it does not depend on.
std::vector<Tensor> gradients_of(const Tensor& loss, const std::vector<Tensor>& parameters,
                                 bool keep_graph = false);

}  // namespace kobushi
