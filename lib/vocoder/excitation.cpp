#include "vocoder/excitation.h"

#include <numbers>

namespace kobushi {
namespace {

constexpr double kLowestHz = 8;

// Cycles per sample at the start and the end of each hop: [batch, frames] each, both 0 where it is silent.
std::pair<Tensor, Tensor> hop_speeds(const Tensor& f0, const Recipe& recipe) {
  Tensor filled = torch::where(f0 > 0, f0.clamp(kLowestHz, 0.45 * recipe.rate), 0);
  for (int i = 0; i < 2; ++i) filled = torch::where(filled > 0, filled, torch::max_pool1d(filled, 3, 1, 1));
  const Tensor start = filled.to(torch::kDouble) / recipe.rate;
  const Tensor end = torch::cat({start.slice(1, 1), start.slice(1, -1)}, 1);
  const Tensor sounding = (start > 0) & (end > 0);
  return {start * sounding, end * sounding};
}

}  // namespace

Tensor pulse_cycles(const Tensor& f0, const Recipe& recipe) {
  const auto [start, end] = hop_speeds(f0, recipe);
  return torch::constant_pad_nd(((start + end) * (recipe.hop / 2.0)).cumsum(1), {1, 0});
}

Tensor pulse_train(const Tensor& f0, const Tensor& phase, const Recipe& recipe, const Tensor& roughness) {
  const auto [start, end] = hop_speeds(f0, recipe);
  const auto column = [](const Tensor& values) { return values.unsqueeze(2); };
  const Tensor first = pulse_cycles(f0, recipe).slice(1, 0, -1) + phase.unsqueeze(1);
  const Tensor sample = torch::arange(recipe.hop, start.options());
  // [batch, frames, hop], in double until it is wrapped, since the top harmonic multiplies its error
  Tensor cycles = torch::addcmul(column(start), column((end - start) / (2 * recipe.hop)), sample)
                      .mul_(sample)
                      .add_(column(first));
  Tensor gain = column((start + end) / 2).to(torch::kFloat);
  if (roughness.defined())
    gain = gain *
           (1 + column(roughness.clamp(0, 1)) * (cycles.fmod(2).to(torch::kFloat) * std::numbers::pi).cos());
  const Tensor angle =
      cycles.sub_(cycles.round()).to(torch::kFloat).mul_(std::numbers::pi).abs_().clamp_min_(1e-7);
  // 1 + 2 (cos 2a + cos 4a + ... + cos 2ka) = sin((2k + 1) a) / sin a
  const Tensor harmonics = (0.5 / torch::maximum(start, end).clamp_min(1e-4)).floor();
  const Tensor sum = (angle * column(2 * harmonics + 1).to(torch::kFloat)).sin_().div_(angle.sin_()).sub_(1);
  return sum.mul_(gain).flatten(1);
}

}  // namespace kobushi
