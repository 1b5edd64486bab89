#pragma once

#include <optional>

#include "kernels/products.h"

namespace kobushi {

// A 3 x 3 convolution on [frames, bands, channels], padded with zeros, then the largest of every `pool` bands
// and a leaky ReLU. What lies between the three never leaves the registers.
//
// A pool of 2 or 4 goes by Winograd's tiles (Lavin and Gray 2016), 6 frames by `pool` bands, and needs a
// multiple of 16 inputs. A pool of 8 goes by the direct sum, which suits a first layer. The outputs are a
// multiple of 16.
class PooledConv {
 public:
  // The taps are ordered by frame, then by band.
  PooledConv(const Taps& taps, std::vector<float> bias, int64_t pool, float slope);

  struct Call {
    std::span<const float> x;
    int64_t frames = 0;
    int64_t bands = 0;
    float* out = nullptr;  // [frames, bands / pool, outputs]
  };

  void operator()(const Call& call) const;

  struct Layer {
    int64_t inputs, outputs, pool;
    float slope;
    std::vector<float> bias;
    std::vector<float> taps;  // for the direct sum
    std::optional<Products> products;
  };

 private:
  Layer layer_;
};

}  // namespace kobushi
