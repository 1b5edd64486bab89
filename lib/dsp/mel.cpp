#include "dsp/mel.h"

#include <algorithm>
#include <cmath>

#include "base/numeric.h"
#include "dsp/fft.h"
#include "dsp/vector_math.h"

namespace kobushi {
namespace {

constexpr size_t kLanes = 8;  // filters are padded with zeros to whole vectors

KOBUSHI_VECTORISED void apply_filters(const std::vector<MelFilter>& filters, const float* bins,
                                      float* bands) {
  for (const MelFilter& filter : filters) {
    const float* weights = filter.weights.data();
    const float* covered = bins + filter.first_bin;
    float sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(kLanes)
    for (size_t i = 0; i < filter.weights.size() / kLanes * kLanes; ++i) sum += weights[i] * covered[i];
    *bands++ = sum;
  }
}

}  // namespace

MelAnalyser::MelAnalyser(const Recipe& recipe)
    : recipe_(recipe), window_(hann_window(recipe.window)), filters_(mel_filters(recipe)) {
  for (MelFilter& filter : filters_)
    filter.weights.resize((filter.weights.size() + kLanes - 1) / kLanes * kLanes);
}

std::vector<float> MelAnalyser::analyse(std::span<const float> samples, int64_t frames) const {
  RealFft fft(recipe_.fft);
  const size_t used_bins =
      std::min<size_t>(filters_.back().first_bin + filters_.back().weights.size(), recipe_.fft / 2 + 1);
  std::vector<float> bins(recipe_.fft / 2 + 1 + kLanes);
  std::vector<float> mel(frames * recipe_.bands);
  const int margin = (recipe_.fft - recipe_.window) / 2;
  for (int64_t frame = 0; frame < frames; ++frame) {
    multiply(samples.subspan(frame * recipe_.hop + margin), window_, fft.signal());
    fft.forward();
    magnitudes(fft.spectrum(), recipe_.power, static_cast<float>(recipe_.epsilon),
               std::span(bins).first(used_bins));
    apply_filters(filters_, bins.data(), &mel[frame * recipe_.bands]);
  }
  const auto floor = static_cast<float>(recipe_.floor);
  const auto scale = static_cast<float>(recipe_.log_scale());
  for (float& value : mel) value = scale * std::log(std::max(value, floor));
  return mel;
}

}  // namespace kobushi
