#include "nn/spectra.h"

#include "stream/filterbank.h"

namespace kobushi {
namespace {

constexpr int kLowestCombPitch = 24;
constexpr int kHighestCombPitch = 108;
constexpr int kCombRowsPerSemitone = 8;

Tensor filter_matrix(const Recipe& recipe) {
  const Tensor matrix = torch::zeros({recipe.bands, recipe.fft / 2 + 1});
  auto* row = matrix.data_ptr<float>();
  for (const MelFilter& filter : mel_filters(recipe)) {
    std::ranges::copy(filter.weights, row + filter.first_bin);
    row += matrix.size(1);
  }
  return matrix.t();
}

}  // namespace

Tensor power_spectrum(const Tensor& audio, const Tensor& window, int64_t hop) {
  const Tensor spectrum = torch::fft_rfft(audio.to(torch::kFloat).unfold(1, window.size(-1), hop) * window);
  const std::vector<Tensor> parts = torch::view_as_real(spectrum).square().unbind(-1);
  return parts[0] + parts[1];
}

LogMel::LogMel(const Recipe& recipe, torch::Device device)
    : recipe_(recipe), filters_(filter_matrix(recipe).to(device)) {
  const int before = (recipe.fft - recipe.window) / 2;
  window_ =
      torch::constant_pad_nd(torch::hann_window(recipe.window), {before, recipe.fft - recipe.window - before})
          .to(device);
}

Tensor LogMel::operator()(const Tensor& audio) const {
  const Autocast full_precision(audio.device(), false);
  const Tensor padded = torch::reflection_pad1d(audio.to(torch::kFloat), {recipe_.pad(), recipe_.pad()});
  // The tiny addition keeps the gradient of the square root finite in silence.
  const Tensor power = power_spectrum(padded, window_, recipe_.hop) + (recipe_.epsilon + 1e-18);
  return (recipe_.power == 2 ? power : power.sqrt()).matmul(filters_).clamp_min(recipe_.floor).log() *
         recipe_.log_scale();
}

HarmonicComb::HarmonicComb(const Recipe& recipe) {
  const auto bins =
      std::min<int64_t>(recipe.fft / 2, std::llround(recipe.fmax * recipe.fft / recipe.rate)) + 1;
  const Tensor filters = filter_matrix(recipe).narrow(0, 0, bins);
  const Tensor hz = torch::arange(bins) * (static_cast<double>(recipe.rate) / recipe.fft);
  const Tensor f0 =
      hz_of(torch::arange(kLowestCombPitch, kHighestCombPitch + 1, 1.0 / kCombRowsPerSemitone)).unsqueeze(1);
  // A Hann window's main lobe is close to a Gaussian that halves one bin of the window's own FFT away.
  const double lobe_hz = static_cast<double>(recipe.rate) / recipe.window;
  const Tensor distance = ((hz / f0).round_().clamp_min_(1).mul_(f0).sub_(hz)).div_(lobe_hz);
  const Tensor lobes = distance.square_().clamp_max_(40).neg_().exp2_();
  table_ = Constant(lobes.matmul(filters / filters.sum(0)) * (f0 / (2.13 * lobe_hz)).clamp_min(1));
}

Tensor HarmonicComb::operator()(const Tensor& f0) const {
  const Tensor row =
      (pitch_of(f0).clamp(kLowestCombPitch, kHighestCombPitch) - kLowestCombPitch) * kCombRowsPerSemitone;
  const Tensor below = row.to(torch::kLong);
  const Tensor& table = table_.beside(f0);
  const Tensor comb =
      torch::embedding(table, below).lerp_(torch::embedding(table, below + 1), row.frac().unsqueeze(2));
  return comb.masked_fill_((f0 <= 0).unsqueeze(2), 1);
}

Tensor band_peaks(const Recipe& recipe) {
  return tensor_of(band_edges(recipe), {recipe.bands + 2}).slice(0, 1, -1).to(torch::kFloat);
}

Tensor interpolated(const Tensor& values, const Tensor& from, const Tensor& to) {
  const Tensor upper = torch::searchsorted(from, to.contiguous()).clamp(1, from.size(0) - 1);
  const Tensor share = ((to - from.take(upper - 1)) / (from.take(upper) - from.take(upper - 1))).clamp(0, 1);
  return values.gather(-1, upper - 1).lerp(values.gather(-1, upper), share);
}

Tensor warped_frequencies(int64_t count, double rate, torch::Device device) {
  constexpr double kCornerHz = 1500;
  return kCornerHz * torch::linspace(0, std::log1p(rate / 2 / kCornerHz), count, device).expm1();
}

Tensor band_mean(const Tensor& above, double step, const Tensor& hz, const Tensor& width) {
  const double last = static_cast<double>(above.size(-1)) - 1.001;
  const Tensor low = ((hz - width / 2) / step).clamp(0, last - 1);
  const Tensor high = torch::maximum((hz + width / 2) / step, low + 1).clamp_max(last);
  const auto sum_above = [&](const Tensor& place) {
    const Tensor index = place.to(torch::kLong);
    return above.gather(-1, index).lerp(above.gather(-1, index + 1), place.frac().to(above.dtype()));
  };
  return (sum_above(low) - sum_above(high)) / (high - low);
}

}  // namespace kobushi
