#include "joint/spectral_losses.h"

#include <bit>
#include <numbers>

#include "nn/spectra.h"

namespace kobushi {
namespace {

constexpr double kPowerFloor = 1e-9;
constexpr int64_t kEnvelopePoints = 96;
constexpr double kUnvoicedHz = 200;

int64_t long_window(const Recipe& recipe) { return std::bit_floor(static_cast<unsigned>(recipe.rate / 20)); }

}  // namespace

Tensor spectrum_loss(const Tensor& audio, const Tensor& target, const Recipe& recipe) {
  std::vector<Tensor> losses;
  for (const int64_t size : {long_window(recipe) / 4, long_window(recipe)}) {
    const Tensor window = torch::hann_window(size, target.options());
    const auto log_power = [&](const Tensor& signal) {
      return (power_spectrum(signal, window, size / 2) + kPowerFloor * static_cast<double>(size) / 16).log();
    };
    losses.push_back((log_power(audio) - log_power(target)).abs().mean({1, 2}) / 2);
  }
  return torch::stack(losses).mean(0);
}

Tensor envelope_loss(const Tensor& audio, const Tensor& target, const Tensor& f0, const Recipe& recipe) {
  const int64_t size = long_window(recipe);
  const double bin_hz = static_cast<double>(recipe.rate) / static_cast<double>(size);
  const Tensor hz = torch::where(f0 > 0, f0, kUnvoicedHz).clamp_min(3 * bin_hz).unsqueeze(2);
  const Tensor periods = (torch::arange(size, f0.options()) - size / 2) * hz / recipe.rate;
  const Tensor windows = 0.5 + 0.5 * (periods.clamp(-1.5, 1.5) * (std::numbers::pi / 1.5)).cos();
  const Tensor places = warped_frequencies(kEnvelopePoints, recipe.rate, f0.device()) + bin_hz / 2;
  const auto log_envelope = [&](const Tensor& signal) {
    const int64_t before = size / 2 - recipe.frame_center(0);
    const Tensor power = power_spectrum(torch::constant_pad_nd(signal, {before, size - before - recipe.hop}),
                                        windows, recipe.hop);
    const Tensor above = power.to(torch::kDouble).flip(2).cumsum(2).flip(2);
    return (band_mean(above, bin_hz, places, hz).to(torch::kFloat) + 30 * kPowerFloor).log() / 2;
  };
  return ((log_envelope(audio) - log_envelope(target)).square().mean(2) + 1e-6).sqrt().mean(1);
}

}  // namespace kobushi
