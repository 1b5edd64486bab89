#pragma once

#include "kernels/products.h"

namespace kobushi {

// A convolution along time by short Fourier transforms, with the channels innermost. For 11 taps it
// multiplies a fifth as often as the direct sum, and it rounds no worse.
//
// A tile of N samples is a polynomial modulo z^N + 1, and its points are its values at the N / 2 roots of
// z^(N/2) - i. A complex product takes three real ones. Dilation d makes d interleaved signals.
class FourierConv {
 public:
  static constexpr int64_t kMostTaps = 24;

  // out[t] = residual[t] + bias + sum over j of leaky_relu(x[t + j * dilation - padding]) taps[j]
  struct Call {
    std::span<const float> x;         // [time, inputs]; 0 beyond its ends
    std::span<float> out;             // [time, outputs], of any length
    const float* residual = nullptr;  // shaped as `out`
    float slope = 1;
    int64_t dilation = 1;
    int64_t padding = 0;
  };

  FourierConv(const Taps& taps, std::vector<float> bias, bool bf16);

  void operator()(const Call& call) const;

 private:
  int64_t taps_;
  int64_t size_;  // N
  std::vector<float> bias_;
  Products products_;
};

}  // namespace kobushi
