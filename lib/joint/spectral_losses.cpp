#include "joint/spectral_losses.h"

#include <bit>
#include <numbers>

#include "nn/spectra.h"

namespace kobushi {
namespace {

constexpr double kPowerFloor = 1e-9;
constexpr int64_t kEnvelopePoints = 96;
constexpr int64_t kCepstra = 34;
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

Tensor log_envelopes(const Tensor& audio, const Tensor& f0, const Recipe& recipe) {
  const int64_t size = long_window(recipe);
  const double bin_hz = static_cast<double>(recipe.rate) / static_cast<double>(size);
  const Tensor hz = torch::where(f0 > 0, f0, kUnvoicedHz).clamp_min(3 * bin_hz).unsqueeze(2);
  const Tensor periods = (torch::arange(size, f0.options()) - size / 2) * hz / recipe.rate;
  const Tensor windows = 0.5 + 0.5 * (periods.clamp(-1.5, 1.5) * (std::numbers::pi / 1.5)).cos();
  const Tensor places = warped_frequencies(kEnvelopePoints, recipe.rate, f0.device()) + bin_hz / 2;
  const int64_t before = size / 2 - recipe.frame_center(0);
  const Tensor power = power_spectrum(torch::constant_pad_nd(audio, {before, size - before - recipe.hop}),
                                      windows, recipe.hop);
  const Tensor above = power.to(torch::kDouble).flip(2).cumsum(2).flip(2);
  return (band_mean(above, bin_hz, places, hz).to(torch::kFloat) + 30 * kPowerFloor).log() / 2;
}

Tensor envelope_loss(const Tensor& envelopes, const Tensor& target) {
  return ((envelopes - target).square().mean(2) + 1e-6).sqrt().mean(1);
}

Tensor variance_loss(const Tensor& envelopes, const Tensor& target, const Tensor& f0) {
  const Autocast full_precision(f0.device(), false);
  const Tensor places =
      (torch::arange(kEnvelopePoints, f0.options()) + 0.5) * (std::numbers::pi / kEnvelopePoints);
  const Tensor cosines =
      places.outer(torch::arange(1, kCepstra + 1, f0.options())).cos() * (2.0 / kEnvelopePoints);
  const Tensor voiced = (f0 > 0).unsqueeze(2).to(torch::kFloat);
  const Tensor shares = voiced / voiced.sum(1, true).clamp_min(1);
  const auto log_variance = [&](const Tensor& frames) {
    const Tensor cepstra = frames.matmul(cosines);
    return (((cepstra - (cepstra * shares).sum(1, true)).square() * shares).sum(1) + 1e-4).log();
  };
  return (log_variance(envelopes) - log_variance(target)).square().mean(1);
}

}  // namespace kobushi
