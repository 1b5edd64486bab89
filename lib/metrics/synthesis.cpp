#include "metrics/synthesis.h"

#include <algorithm>
#include <numbers>

#include "base/numeric.h"
#include "dsp/analysis.h"
#include "metrics/dtw.h"

namespace kobushi {
namespace {

class Mean {
 public:
  void add(double value) {
    sum_ += value;
    ++count_;
  }
  std::optional<double> value() const { return count_ == 0 ? std::nullopt : std::optional(sum_ / count_); }

 private:
  double sum_ = 0;
  double count_ = 0;
};

std::optional<double> voiced_variance(const SingingFrames& frames, size_t coefficient) {
  Mean values, squares;
  for (size_t t = 0; t < frames.f0.size(); ++t) {
    if (frames.f0[t] <= 0) continue;
    values.add(frames.cepstra[t][coefficient]);
    squares.add(std::pow(frames.cepstra[t][coefficient], 2));
  }
  if (!values.value()) return std::nullopt;
  return *squares.value() - std::pow(*values.value(), 2);
}

std::optional<double> variance_ratio(const SingingFrames& reference, const SingingFrames& output) {
  Mean ratio;
  for (size_t i = 0; i < Cepstrum().size(); ++i) {
    const std::optional<double> wanted = voiced_variance(reference, i);
    const std::optional<double> got = voiced_variance(output, i);
    if (got && wanted > 1e-12) ratio.add(*got / *wanted);
  }
  return ratio.value();
}

}  // namespace

SingingFrames singing_frames(std::span<const float> samples) {
  const Recipe recipe{.rate = kMetricRate};
  SingingFrames frames{.f0 = analyse(voice_header("", recipe, {"f0"}), samples).body.tracks[0]};
  frames.cepstra = mel_cepstra(samples, frames.f0, recipe);
  return frames;
}

SynthesisScores score_synthesis(const SingingFrames& reference, const SingingFrames& output,
                                Alignment alignment) {
  Path path;
  if (alignment == Alignment::kDtw) {
    path = warping_path(reference.cepstra, output.cepstra);
  } else {
    for (size_t t = 0; t < std::min(reference.f0.size(), output.f0.size()); ++t) path.emplace_back(t, t);
  }
  Mean distortion, squared_error, same_semitone, voicing_differs;
  for (const auto& [i, j] : path) {
    const double wanted = reference.f0[i];
    const double got = output.f0[j];
    voicing_differs.add((wanted > 0) != (got > 0) ? 1 : 0);
    if (wanted <= 0) continue;
    distortion.add(10 / std::numbers::ln10 * std::numbers::sqrt2 *
                   distance(reference.cepstra[i], output.cepstra[j]));
    same_semitone.add(got > 0 && std::round(hz_to_pitch(wanted)) == std::round(hz_to_pitch(got)) ? 1 : 0);
    if (got > 0) squared_error.add(std::pow(std::log(got / wanted), 2));
  }
  const std::optional<double> mean_square = squared_error.value();
  return {.mcd_db = distortion.value(),
          .log_f0_rmse = mean_square ? std::optional(std::sqrt(*mean_square)) : std::nullopt,
          .semitone_accuracy = same_semitone.value(),
          .voicing_error = voicing_differs.value(),
          .variance_ratio = variance_ratio(reference, output)};
}

}  // namespace kobushi
