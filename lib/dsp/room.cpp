#include "dsp/room.h"

#include <bit>
#include <complex>
#include <numbers>

#include "dsp/fft.h"
#include "dsp/vector_math.h"

namespace kobushi {
namespace {

double amplitude(double decibels) { return std::pow(10, decibels / 20); }

double rms_of(std::span<const float> samples) {
  return std::sqrt(dot(samples, samples) / static_cast<double>(samples.size()));
}

std::span<std::complex<float>> bins_of(RealFft& fft) {
  return {reinterpret_cast<std::complex<float>*>(fft.spectrum().data()), fft.spectrum().size() / 2};
}

// The direct sound, then noise that dies away.
void draw_response(std::span<float> response, int rate, Random& random) {
  const double seconds = random.between(0.15, 0.9);
  const std::span<float> tail = response.subspan(rate / 200, static_cast<size_t>(seconds * rate));
  for (size_t i = 0; i < tail.size(); ++i)
    tail[i] = static_cast<float>(
        random.between(-1, 1) * amplitude(-60.0 * static_cast<double>(i) / static_cast<double>(tail.size())));
  const double gain =
      random.chance(0.55) ? amplitude(random.between(-24, -5)) / std::sqrt(dot(tail, tail)) : 0;
  for (float& value : tail) value *= static_cast<float>(gain);
  response[0] = 1;
}

void apply_microphone(std::span<std::complex<float>> bins, int rate, Random& random) {
  const double low = random.between(20, 130);
  const double high = random.chance(0.3) ? random.between(3500, 10000) : rate;
  const double tilt = random.between(-1.2, 1.2);  // dB an octave
  const double ripple = random.between(0, 3);
  const double ripple_phase = random.between(0, 2 * std::numbers::pi);
  for (size_t i = 0; i < bins.size(); ++i) {
    const double hz = (static_cast<double>(i) + 0.5) * rate / 2 / static_cast<double>(bins.size());
    const double octave = std::log2(hz / 1000);
    bins[i] *= static_cast<float>(amplitude(tilt * octave + ripple * std::sin(2 * octave + ripple_phase)) /
                                  (1 + std::pow(low / hz, 2)) / (1 + std::pow(hz / high, 16)));
  }
}

// Overlap-add. The response's first `lead` samples come before time 0.
std::vector<float> convolved(std::span<const float> samples, RealFft& response, size_t lead) {
  const size_t size = response.signal().size();
  RealFft fft(static_cast<int>(size));
  std::vector<float> result(samples.size() + size);
  for (size_t first = 0; first < samples.size(); first += size / 2 - lead) {
    std::ranges::fill(fft.signal(), 0.F);
    std::ranges::copy(samples.subspan(first, std::min(size / 2 - lead, samples.size() - first)),
                      &fft.signal()[lead]);
    fft.forward();
    std::ranges::transform(bins_of(fft), bins_of(response), bins_of(fft).begin(), std::multiplies());
    fft.inverse();
    std::transform(fft.signal().begin(), fft.signal().end(), &result[first], &result[first], std::plus());
  }
  return {&result[lead], &result[lead + samples.size()]};
}

}  // namespace

void rerecord(std::vector<float>& samples, int rate, Random& random) {
  RealFft response(static_cast<int>(std::bit_ceil(2U * rate)));
  draw_response(response.signal(), rate, random);
  response.forward();
  apply_microphone(bins_of(response), rate, random);
  samples = convolved(samples, response, rate / 20);

  std::vector<float> noise(samples.size());
  const double darkness = 1 - std::pow(10, random.between(-2, 0));
  for (double state = 0; float& value : noise)
    value = static_cast<float>(state = darkness * state + random.between(-1, 1));
  const auto noise_gain =
      static_cast<float>(amplitude(-random.between(20, 65)) * rms_of(samples) / rms_of(noise));
  float peak = 1e-9F;
  for (size_t i = 0; i < samples.size(); ++i)
    peak = std::max(peak, std::abs(samples[i] += noise_gain * noise[i]));
  const auto gain = static_cast<float>(amplitude(random.between(-30, -1)) / peak);
  for (float& sample : samples) sample *= gain;
}

}  // namespace kobushi
