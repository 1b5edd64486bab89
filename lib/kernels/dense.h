#pragma once

#include "kernels/products.h"

namespace kobushi {

// A dense layer: a convolution of one tap, whose tiles are single rows. Its weights are packed once, where
// BLAS packs them for every call; and MKL, which LibTorch calls, runs at half speed on AMD's processors.
class Dense {
 public:
  Dense(const Taps& weights, std::vector<float> bias)
      : bias_(std::move(bias)), products_(weights, {{1}}, false) {}

  // [rows, inputs] to [rows, outputs]
  void operator()(std::span<const float> x, float* out) const;

 private:
  std::vector<float> bias_;
  Products products_;
};

}  // namespace kobushi
