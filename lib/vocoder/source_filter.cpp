#include "vocoder/source_filter.h"

#include <cmath>

#include "base/error.h"
#include "base/numeric.h"
#include "nn/device.h"
#include "nn/weights.h"
#include "stream/timbre.h"
#include "vocoder/excitation.h"

namespace kobushi {
namespace {

constexpr int64_t kKernel = 5;
constexpr int64_t kHopsPerFft = 4;  // two for the window; the rest holds the filters' responses
constexpr int64_t kNoiseFrames = 401;
constexpr double kGridHz = 25;
constexpr double kUnvoicedBandHz = 100;
constexpr double kLargestLogGain = 12;

// [from, to]: the matrix that interpolates.
Tensor interpolation(const Tensor& from, const Tensor& to) {
  return interpolated(torch::eye(from.size(0)), from, to.expand({from.size(0), -1}));
}

// Folding the cepstrum onto positive quefrencies is linear, so it can be applied to a whole basis at once.
Tensor minimum_phase(const Tensor& log_gains) {
  const Tensor cepstra = torch::fft_irfft(log_gains);
  const int64_t size = cepstra.size(1);
  return torch::imag(torch::fft_rfft(2 * cepstra.slice(1, 0, size / 2), size)).contiguous();
}

// Fixed noise of variance 1, the same on every machine.
Tensor white_noise(int64_t samples) {
  Random random(1);
  std::vector<float> noise(samples);
  for (float& value : noise)
    value = static_cast<float>(random.between(-1, 1) + random.between(-1, 1) + random.between(-1, 1));
  return tensor_of(noise, {1, samples});
}

}  // namespace

SourceFilter::SourceFilter(const Json& config, const Recipe& recipe, double dropout)
    : recipe_(recipe), comb_(recipe) {
  if (recipe.hop > 4096) throw Error("the hop is {}, above this vocoder's limit of 4096", recipe.hop);
  const int64_t width = size_in(config, "width", 2, 2048);
  const int64_t layers = size_in(config, "layers", 1, 32);
  const int64_t points = size_in(config, "points", 2, 1024);
  context_frames_ = layers * (kKernel / 2) + kHopsPerFft + 4;
  input_ = add_child<Linear>(*this, "input", 2 * int64_t{recipe.bands} + points + 2, width);
  stack_ = register_module("stack", convnext_stack(width, layers, kKernel, dropout));
  output_ = add_child<Linear>(*this, "output", width, 2 * points);
  output_->weight.detach().mul_(0.1);
  if (config.contains("local_width")) {
    using torch::nn::Conv2dOptions;
    const int64_t local = size_in(config, "local_width", 1, 256);
    local_input_ = add_child<torch::nn::Conv2dImpl>(*this, "local_input",
                                                    Conv2dOptions(4, local, kKernel).padding(kKernel / 2));
    local_output_ =
        add_child<torch::nn::Conv2dImpl>(*this, "local_output", Conv2dOptions(local, 2, 3).padding(1));
    local_output_->weight.detach().mul_(0.1);
    context_frames_ += 3;
  }

  const int64_t hop = recipe.hop;
  const int64_t fft = kHopsPerFft * hop;
  const Tensor hz = warped_frequencies(points, recipe.rate);
  const Tensor grid = torch::arange(kGridHz / 2, recipe.fmax + 1000, kGridHz);
  const Tensor to_bins = interpolation(hz, torch::linspace(0, recipe.rate / 2.0, fft / 2 + 1));
  hz_ = Constant(hz);
  mel_to_sums_ = Constant(interpolation(band_peaks(recipe), grid).flip(1).cumsum(1).flip(1));
  mel_to_points_ = Constant(interpolation(band_peaks(recipe), hz));
  to_bins_ = Constant(to_bins);
  to_phase_ = Constant(minimum_phase(to_bins));
  window_ = Constant(torch::constant_pad_nd(torch::hann_window(2 * hop), {hop / 2, 2 * hop - hop / 2}));
  const Tensor noise = white_noise(kNoiseFrames * hop);
  noise_spectra_ = Constant(
      frame_spectra(torch::cat({noise.slice(1, -hop), noise}, 1)).squeeze(0).slice(0, 1, -1).contiguous());
}

Tensor SourceFilter::local_changes(const Tensor& mel, const Tensor& envelope, const Tensor& f0) const {
  const Tensor& hz = hz_.beside(f0);
  const Tensor ripple = mel.matmul(mel_to_points_.beside(mel)) - envelope;
  const Tensor harmonic_number = (f0 > 0) * (1 + (hz / f0.clamp_min(50)).clamp(0.5, 30).log());
  const Tensor place = (hz / recipe_.fmax).expand_as(envelope);
  const Tensor image =
      torch::stack({(envelope + 4) / 2, ripple, harmonic_number / 2, place}, 3).permute({0, 3, 1, 2});
  return local_output_->forward(torch::silu(local_input_->forward(image))).transpose(1, 2).flatten(2);
}

SourceFilter::Filters SourceFilter::filters(const VocoderInput& input) {
  const torch::Device device = input.mel.device();
  const Tensor voiced = (input.f0 > 0).to(torch::kFloat).unsqueeze(2);
  const Tensor f0 = input.mel_f0.unsqueeze(2);
  const Tensor& hz = hz_.beside(f0);
  const Tensor mel =
      (input.mel.to(torch::kFloat) / (recipe_.log_scale() * recipe_.power)).clamp(-20, kLargestLogGain);
  Tensor envelope;  // [batch, frames, points + 1]; the last is at F0
  {
    const Autocast full_precision(device, false);
    const Tensor places =
        torch::cat({hz.expand({f0.size(0), f0.size(1), -1}), f0}, 2).clamp_max(recipe_.fmax);
    const Tensor sums = mel.exp().matmul(mel_to_sums_.beside(mel));
    envelope =
        (band_mean(sums, kGridHz, places, torch::where(f0 > 0, f0, kUnvoicedBandHz)).relu() + 1e-6).log();
  }
  const Tensor at_f0 = envelope.slice(2, -1);
  envelope = envelope.slice(2, 0, -1);

  const Tensor pitch = voiced * (pitch_of(f0).clamp(40, 80) - 57) / 12;
  const Tensor features =
      torch::cat({(mel + 5) / 3, (envelope + 5) / 3, (comb_(input.mel_f0) + 0.1).log(), voiced, pitch}, 2);
  Tensor both = output_->forward(stack_->forward(input_->forward(features), {})).to(torch::kFloat);
  if (local_input_) both = both + local_changes(mel, envelope, f0);
  const std::vector<Tensor> changes = both.chunk(2, 2);

  // The gains at which each source alone would give the Mel's level.
  const double harmonic_level = std::log(static_cast<double>(recipe_.rate) / recipe_.fft);
  const double noise_level = harmonic_level - 0.5 * std::log(0.3 * recipe_.window);
  // There is no harmonic below F0 to measure, so the gain there stays at the fundamental's.
  const Tensor harmonic =
      torch::where(hz < f0, at_f0, envelope) + changes[0] + (harmonic_level - 3 * (1 - voiced));
  const Tensor noise = envelope + changes[1] + (noise_level - 2 * voiced);
  Filters gains{.harmonic = harmonic, .noise = noise};
  if (input.timbre.defined()) gains = recoloured(gains, input, noise_level - harmonic_level);
  return {.harmonic = gains.harmonic.clamp_max(kLargestLogGain),
          .noise = gains.noise.clamp_max(kLargestLogGain)};
}

SourceFilter::Filters SourceFilter::recoloured(const Filters& gains, const VocoderInput& input,
                                               double noise_per_harmonic) const {
  const auto column = [&](int index) { return input.timbre.narrow(2, index, 1).clamp(-4, 4); };
  const Tensor& hz = hz_.beside(input.mel);
  const auto moved = [&](const Tensor& gain) {
    return interpolated(gain, hz, hz / column(kFormants).exp2());
  };
  const Tensor harmonic = moved(gains.harmonic);

  const Tensor voiced = (input.f0 > 0).unsqueeze(2);
  const Tensor tilt =
      voiced * column(kTilt) * (0.6 - (hz / input.f0.unsqueeze(2).clamp_min(50)).clamp(1, 6).log());
  // Breath takes over from the harmonics as the frequency rises.
  const Tensor breath =
      voiced * column(kBreathiness).relu() * (0.1 + hz.square() / (hz.square() + 2000 * 2000));
  const Tensor added = harmonic + tilt / 2 + noise_per_harmonic + (breath + 1e-9).log();
  return {.harmonic = harmonic + tilt - 1.5 * breath,
          .noise = torch::logaddexp(
                       2 * (moved(gains.noise) + tilt + 4 * voiced * column(kBreathiness).clamp_max(0)),
                       2 * added) /
                   2};
}

// [batch, frames * hop] to [batch, frames + 1, bins, 2]: a Hann window of two hops around each frame's
// centre.
Tensor SourceFilter::frame_spectra(const Tensor& signal) const {
  const int64_t hop = recipe_.hop;
  const Tensor padded = torch::constant_pad_nd(signal, {hop + hop / 2, 3 * hop - hop / 2});
  return torch::view_as_real(
      torch::fft_rfft(padded.unfold(1, kHopsPerFft * hop, hop) * window_.beside(signal)));
}

// The inverse of `frame_spectra`, moved to where the recipe puts the first frame's centre.
Tensor SourceFilter::overlap_add(const Tensor& spectra) const {
  const int64_t hop = recipe_.hop;
  const std::vector<Tensor> hops = torch::fft_irfft(spectra, kHopsPerFft * hop).split(hop, 2);
  Tensor sum = torch::constant_pad_nd(hops[0], {0, 0, 0, kHopsPerFft - 1});
  for (int64_t i = 1; i < kHopsPerFft; ++i)
    sum = sum + torch::constant_pad_nd(hops[i], {0, 0, i, kHopsPerFft - 1 - i});
  return sum.flatten(1).narrow(1, hop + hop / 2 - recipe_.frame_center(0), (spectra.size(1) - 1) * hop);
}

Tensor SourceFilter::forward(const VocoderInput& input) {
  const torch::Device device = input.mel.device();
  const Filters gains = filters(input);
  const Autocast full_precision(device, false);
  // The last hop lies between the last frame and the next, which takes the same filters.
  const auto extended = [](const Tensor& gain) { return torch::cat({gain, gain.slice(1, -1)}, 1); };
  const Tensor harmonic = extended(gains.harmonic);
  const Tensor magnitude = harmonic.matmul(to_bins_.beside(harmonic)).exp();
  const Tensor phase = harmonic.matmul(to_phase_.beside(harmonic));
  const Tensor pulses = torch::view_as_complex(
      frame_spectra(pulse_train(input.f0, input.phase, recipe_,
                                input.timbre.defined() ? input.timbre.select(2, kRoughness) : Tensor())));
  const Tensor voice = pulses * torch::complex(magnitude * phase.cos(), magnitude * phase.sin());

  const Tensor frames = input.first_frame.unsqueeze(1) + torch::arange(harmonic.size(1), device);
  const Tensor noise = torch::embedding(noise_spectra_.beside(harmonic).flatten(1), frames % kNoiseFrames);
  const Tensor noise_gain = extended(gains.noise).matmul(to_bins_.beside(harmonic)).exp();
  const Tensor breath = torch::view_as_complex(noise.unflatten(2, {-1, 2})) * noise_gain;
  return overlap_add(voice + breath);
}

}  // namespace kobushi
