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
          .voicing_error = voicing_differs.value()};
}

}  // namespace kobushi
