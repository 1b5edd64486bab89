#include "vocoder/sine_source.h"

#include <numbers>

namespace kobushi {
namespace {

constexpr double kUsualHz = 220;

Tensor without_gaps(Tensor f0) {
  for (int64_t i = 0; i < kSineFillFrames; ++i) f0 = torch::where(f0 > 0, f0, torch::max_pool1d(f0, 3, 1, 1));
  return torch::where(f0 > 0, f0, kUsualHz).to(torch::kDouble);
}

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

// [batch, frames, steps]: the cycles made within each frame after so many steps.
Tensor SinePhase::within_frames(const Tensor& f0, const Tensor& steps) const {
  const Tensor speed = without_gaps(f0).unsqueeze(2) * (frame_seconds_ / static_cast<double>(steps_));
  if (!glides_) return speed * steps;
  const Tensor change = torch::constant_pad_nd(speed.diff(1, 1), {0, 0, 0, 1});
  return speed * steps + change * (steps * (steps - 1) / (2 * steps_));
}

Tensor SinePhase::at_frames(const Tensor& f0) const {
  const Tensor whole =
      within_frames(f0, torch::full({1}, steps_, f0.options().dtype(torch::kDouble))).squeeze(2);
  return torch::constant_pad_nd(whole.cumsum(1), {1, 0});
}

Tensor SinePhase::at_samples(const Tensor& f0, const Tensor& phase) const {
  const Tensor first = at_frames(f0).slice(1, 0, -1) + phase.unsqueeze(1);
  return (first.unsqueeze(2) + within_frames(f0, torch::arange(1, steps_ + 1, first.options())))
      .remainder(1)
      .flatten(1)
      .to(torch::kFloat);
}

Tensor placed_noise(const Tensor& first_frame, int64_t frames, int64_t values) {
  const Tensor index =
      first_frame.unsqueeze(1) * values + torch::arange(frames * values, first_frame.options());
  return ((2 * scrambled(index) - 1).clamp(-0.99999, 0.99999).erfinv() * std::numbers::sqrt2)
      .view({-1, frames, values});
}

}  // namespace kobushi
