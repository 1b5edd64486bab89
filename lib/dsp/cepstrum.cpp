#include "dsp/cepstrum.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "dsp/fft.h"
#include "dsp/vector_math.h"

namespace kobushi {
namespace {

using std::numbers::pi;

constexpr int kSize = 2048;
constexpr int kBins = kSize / 2 + 1;
constexpr double kAlpha = 0.46;
constexpr double kUnvoicedHz = 500;
constexpr double kRecovery = -0.15;  // CheapTrick's q1

// [coefficient, bin]: the cosine transform along the warped axis.
std::vector<float> warped_cosines() {
  std::vector<float> table;
  for (size_t order = 1; order <= std::tuple_size_v<Cepstrum>; ++order) {
    for (int bin = 0; bin < kBins; ++bin) {
      const double angle = pi * bin / (kBins - 1);
      const double warped = angle + 2 * std::atan2(kAlpha * std::sin(angle), 1 - kAlpha * std::cos(angle));
      const double slope = (1 - kAlpha * kAlpha) / (1 - 2 * kAlpha * std::cos(angle) + kAlpha * kAlpha);
      const double share = (bin == 0 || bin == kBins - 1 ? 1.0 : 2.0) / (kBins - 1);
      table.push_back(static_cast<float>(share * slope * std::cos(static_cast<double>(order) * warped)));
    }
  }
  return table;
}

class Envelope {
 public:
  // The log amplitude at each bin. `period` is in samples.
  std::span<const float> at(std::span<const float> samples, int64_t center, double period) {
    window(samples, center, period);
    fft_.forward();
    magnitudes(fft_.spectrum(), 2, 0, values_);
    smooth(kSize / period);
    lifter(period);
    return values_;
  }

 private:
  void window(std::span<const float> samples, int64_t center, double period) {
    const auto half = static_cast<int>(std::lround(1.5 * period));
    const std::span<float> frame = fft_.signal();
    std::vector<float> weights(2 * half + 1);
    std::ranges::fill(frame, 0.F);
    for (int i = 0; i <= 2 * half; ++i) {
      weights[i] = 0.5F + 0.5F * std::cos(static_cast<float>(pi * (i - half) / (1.5 * period)));
      frame[i] = weights[i] * samples[std::clamp<int64_t>(center + i - half, 0, std::ssize(samples) - 1)];
    }
    const float offset =
        std::reduce(frame.begin(), frame.end()) / std::reduce(weights.begin(), weights.end());
    for (int i = 0; i <= 2 * half; ++i) frame[i] -= offset * weights[i];
  }

  // Leaves the log power as the spectrum.
  void smooth(double f0_bins) {
    // Below F0 there is no harmonic to lean on, so the part just under F0 is mirrored down.
    const std::vector<float> low(values_.begin(), values_.begin() + static_cast<int>(f0_bins) + 2);
    for (int bin = 0; bin < f0_bins; ++bin) {
      const double mirrored = f0_bins - bin;
      const auto below = static_cast<size_t>(mirrored);
      values_[bin] +=
          std::lerp(low[below], low[below + 1], static_cast<float>(mirrored - std::floor(mirrored)));
    }
    const int margin = static_cast<int>(f0_bins / 3) + 2;
    std::vector<double> sums(kBins + 2 * margin + 1);
    for (int i = 0; i < kBins + 2 * margin; ++i)
      sums[i + 1] = sums[i] + values_[kBins - 1 - std::abs(kBins - 1 - std::abs(i - margin))];
    const auto sum_below = [&](double place) {
      const auto whole = static_cast<size_t>(place);
      return sums[whole] + (place - static_cast<double>(whole)) * (sums[whole + 1] - sums[whole]);
    };
    for (size_t bin = 0; bin < kBins; ++bin) {
      const double middle = static_cast<double>(bin) + margin + 0.5;
      const double power = (sum_below(middle + f0_bins / 3) - sum_below(middle - f0_bins / 3)) / f0_bins;
      fft_.spectrum()[2 * bin] = std::log(static_cast<float>(std::max(power, 0.0)) + 1e-14F);
      fft_.spectrum()[2 * bin + 1] = 0;
    }
  }

  void lifter(double period) {
    fft_.inverse();
    const std::span<float> cepstrum = fft_.signal();
    for (int i = 1; i < kBins; ++i) {
      const auto angle = static_cast<float>(pi * i / period);
      const float sine = std::sin(angle);
      cepstrum[kSize - i] = cepstrum[i] *= sine / angle * static_cast<float>(1 - 4 * kRecovery * sine * sine);
    }
    fft_.forward();
    for (size_t bin = 0; bin < kBins; ++bin) values_[bin] = fft_.spectrum()[2 * bin] / (2 * kSize);
  }

  RealFft fft_{kSize};
  std::vector<float> values_ = std::vector<float>(kBins);
};

}  // namespace

std::vector<Cepstrum> mel_cepstra(std::span<const float> samples, std::span<const float> f0,
                                  const Recipe& clock) {
  static const std::vector<float> cosines = warped_cosines();
  Envelope envelope;
  std::vector<Cepstrum> cepstra(f0.size());
  for (int64_t t = 0; t < std::ssize(f0); ++t) {
    const double period = std::min(clock.rate / (f0[t] > 0 ? f0[t] : kUnvoicedHz), kSize / 3.1);
    const std::span<const float> log_amplitude = envelope.at(samples, clock.frame_center(t), period);
    for (size_t i = 0; i < cepstra[t].size(); ++i)
      cepstra[t][i] = dot(log_amplitude, std::span(cosines).subspan(i * kBins));
  }
  return cepstra;
}

}  // namespace kobushi
