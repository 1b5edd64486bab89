#include "vocoder/sine_source.h"

namespace kobushi {
namespace {

constexpr double kUsualHz = 220;

Tensor without_gaps(Tensor f0) {
  for (int64_t i = 0; i < kSineFillFrames; ++i) f0 = torch::where(f0 > 0, f0, torch::max_pool1d(f0, 3, 1, 1));
  return torch::where(f0 > 0, f0, kUsualHz).to(torch::kDouble);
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

}  // namespace kobushi
