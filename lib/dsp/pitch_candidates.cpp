#include "dsp/pitch_candidates.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

#include "dsp/fft.h"
#include "dsp/vector_math.h"
#include "stream/filterbank.h"

namespace kobushi {
namespace {

constexpr double kWindowSeconds = 0.064;
constexpr double kRangeSlack = 1.06;  // a semitone, so that vibrato at the limits is followed
constexpr double kRumbleHz = 28;
constexpr double kHissHz = 1500;
constexpr float kQuietestDb = -80;

// A second-order Butterworth section (Bristow-Johnson's formulas).
class Biquad {
 public:
  enum class Pass { kLow, kHigh };

  Biquad(Pass pass, double cycles_per_sample) {
    const double angle = 2 * std::numbers::pi * cycles_per_sample;
    const double alpha = std::sin(angle) / std::numbers::sqrt2;
    const double sign = pass == Pass::kLow ? 1 : -1;
    b0_ = (1 - sign * std::cos(angle)) / 2 / (1 + alpha);
    b1_ = 2 * sign * b0_;
    a1_ = -2 * std::cos(angle) / (1 + alpha);
    a2_ = (1 - alpha) / (1 + alpha);
  }

  double operator()(double x) {
    const double y = b0_ * x + first_;
    first_ = b1_ * x + second_ - a1_ * y;
    second_ = b0_ * x - a2_ * y;
    return y;
  }

 private:
  double b0_, b1_, a1_, a2_;
  double first_ = 0;
  double second_ = 0;
};

std::vector<float> band_pass(std::span<const float> samples, int rate) {
  Biquad high(Biquad::Pass::kHigh, kRumbleHz / rate);
  Biquad low(Biquad::Pass::kLow, kHissHz / rate);
  std::vector<float> filtered(samples.size());
  double nudge = 1e-12;  // keeps the filters out of slow denormal numbers in silence
  for (size_t i = 0; i < samples.size(); ++i, nudge = -nudge) {
    filtered[i] = static_cast<float>(low(high(samples[i] - samples[0] + nudge) + 1e-12));
  }
  return filtered;
}

// Where a parabola through three points peaks, relative to the middle one.
float peak_offset(float before, float middle, float after) {
  const float curvature = before - 2 * middle + after;
  return curvature < 0 ? std::clamp(0.5F * (before - after) / curvature, -1.F, 1.F) : 0;
}

void propose(std::span<const float> autocorrelation, int rate, PitchFrame& frame) {
  std::vector<PitchCandidate> peaks;
  const auto shortest = std::max(2, static_cast<int>(rate / (kHighestF0 * kRangeSlack)));
  for (int lag = shortest; lag < rate / kLowestF0 * kRangeSlack; ++lag) {
    const float before = autocorrelation[lag - 1];
    const float height = autocorrelation[lag];
    const float after = autocorrelation[lag + 1];
    if (height <= before || height < after || height <= 0) continue;
    const float offset = peak_offset(before, height, after);
    peaks.push_back({.hz = static_cast<float>(rate) / (static_cast<float>(lag) + offset),
                     .salience = height + 0.25F * (after - before) * offset});
  }
  const auto last = peaks.begin() + std::min<ptrdiff_t>(kMaxCandidates, std::ssize(peaks));
  std::ranges::partial_sort(peaks, last, std::greater(), &PitchCandidate::salience);
  frame.candidates.assign(peaks.begin(), last);
  for (PitchCandidate& candidate : frame.candidates) candidate.salience /= peaks[0].salience;
}

// A tone repeats after two periods as well as after one. Salience tells them apart only at low pitch, where
// the window weakens the longer lag.
void demote_subharmonics(PitchFrame& frame) {
  constexpr float kAsPeriodic = 0.02;
  constexpr float kDemotion = 0.1;
  for (PitchCandidate& low : frame.candidates) {
    const bool explained = std::ranges::any_of(frame.candidates, [&](const PitchCandidate& high) {
      const float ratio = high.hz / low.hz;
      return ratio > 1.5F && std::abs(ratio - std::round(ratio)) < 0.03F &&
             high.periodicity > low.periodicity - kAsPeriodic;
    });
    if (explained) low.salience -= kDemotion;
  }
}

}  // namespace

PitchAnalyser::PitchAnalyser(int rate, int hop)
    : rate_(rate), hop_(hop), window_(hann_window(static_cast<int>(kWindowSeconds * rate))) {}

void PitchAnalyser::refine(const float* center, PitchCandidate& candidate) const {
  // Short periods are measured several at a time, which divides the error of interpolating between lags.
  const int periods = std::max(1, static_cast<int>(0.004F * candidate.hz));
  const float period = static_cast<float>(rate_) / candidate.hz;
  const int length = std::max(static_cast<int>(2.6F * period), rate_ / 45);
  const auto similarity = [&](int lag) {
    const float* first = center - (length + lag) / 2;
    return correlation({first, first + length}, {first + lag, first + lag + length});
  };
  int lag = static_cast<int>(std::lround(period * static_cast<float>(periods)));
  float before = similarity(lag - 1);
  float middle = similarity(lag);
  float after = similarity(lag + 1);
  for (int steps = 1 + lag / 16; steps > 0 && middle < std::max(before, after); --steps) {
    if (after > before) {
      before = std::exchange(middle, after);
      after = similarity(++lag + 1);
    } else {
      after = std::exchange(middle, before);
      before = similarity(--lag - 1);
    }
  }
  const float offset = peak_offset(before, middle, after);
  candidate.hz = static_cast<float>(rate_ * periods) / (static_cast<float>(lag) + offset);
  candidate.periodicity = std::min(1.F, middle + 0.25F * (after - before) * offset);
}

std::vector<PitchFrame> PitchAnalyser::analyse(std::span<const float> samples, int64_t frames) const {
  const std::vector<float> filtered = band_pass(samples, rate_);
  const auto longest_lag = static_cast<size_t>(rate_ / kLowestF0 * kRangeSlack);
  const auto size = static_cast<int>(std::bit_ceil(window_.size() + longest_lag));
  RealFft forward(size);
  RealFft back(size);
  std::vector<float> bins(std::min(size / 2, static_cast<int>(5000.0 * size / rate_)));
  std::vector<PitchFrame> result(frames);
  for (int64_t i = 0; i < frames; ++i) {
    const float* center = &filtered[margin() + i * hop_];
    const std::span nearby(center - rate_ / 100, center + rate_ / 100);
    result[i].level_db = 10 * std::log10(dot(nearby, nearby) / static_cast<float>(nearby.size()) + 1e-12F);
    if (result[i].level_db < kQuietestDb) continue;

    multiply({center - window_.size() / 2, window_.size()}, window_, forward.signal());
    forward.forward();
    magnitudes(forward.spectrum(), 1, 0, bins);
    std::ranges::fill(back.spectrum(), 0.F);
    for (size_t bin = 1; bin < bins.size(); ++bin) back.spectrum()[2 * bin] = bins[bin];
    back.inverse();
    propose(back.signal(), rate_, result[i]);
    for (PitchCandidate& candidate : result[i].candidates) refine(center, candidate);
    demote_subharmonics(result[i]);
  }
  return result;
}

}  // namespace kobushi
