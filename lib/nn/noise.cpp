#include "nn/noise.h"

#include <numbers>

namespace kobushi {
namespace {

// From 0 to 1: a number that looks unrelated to its neighbours'. Nothing overflows 63 bits.
Tensor scrambled(Tensor index) {
  constexpr int64_t kMask = 0x7FFFFFFF;
  for (const int64_t factor : {0x2C1B3C6D, 0x297A2D39, 0x45D9F3B}) {
    index = index.bitwise_and(kMask);
    index = index.bitwise_xor(index.bitwise_right_shift(15)) * factor;
  }
  return (index.bitwise_and(kMask).to(torch::kFloat) + 0.5) / (kMask + 1.0);
}

}  // namespace

Tensor placed_noise(const Tensor& first_frame, int64_t frames, int64_t values) {
  const Tensor index =
      first_frame.unsqueeze(1) * values + torch::arange(frames * values, first_frame.options());
  return ((2 * scrambled(index) - 1).clamp(-0.99999, 0.99999).erfinv() * std::numbers::sqrt2)
      .view({-1, frames, values});
}

}  // namespace kobushi
