#pragma once

#include <functional>
#include <span>

#include "base/parallel.h"
#include "detector/network.h"

namespace kobushi {

// Scores from 0 to 1 for every frame of a recording of any length. The network sees windows of 10 s, whose
// scores are cross-faded over the 2 s that they share. Silent frames score 0.
class Scorer {
 public:
  // `emit` gets [frames, classes], in order. The network must be in evaluation mode.
  Scorer(DetectorNetwork& network, const Recipe& recipe, int threads,
         std::function<void(std::span<const float>)> emit);

  // `f0` may be empty for a network that takes none.
  void push(std::span<const float> mel, std::span<const float> f0);
  void finish();

 private:
  void submit(int64_t frames);
  void join(const Tensor& scores);

  DetectorNetwork& network_;
  Recipe recipe_;
  int64_t window_;
  int64_t overlap_;
  std::function<void(std::span<const float>)> emit_;
  std::vector<float> mel_, f0_;
  Tensor held_;  // the end of the last window, which the next one overlaps
  OrderedPool<Tensor> pool_;
};

}  // namespace kobushi
