#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "stream/filterbank.h"
#include "stream/recipe.h"

namespace kobushi {

// Log-Mel frames by a recipe. Immutable, so threads may share one.
class MelAnalyser {
 public:
  explicit MelAnalyser(const Recipe& recipe);

  // `samples` starts where the first FFT frame does. Returns [frames, bands].
  std::vector<float> analyse(std::span<const float> samples, int64_t frames) const;

 private:
  Recipe recipe_;
  std::vector<float> window_;
  std::vector<MelFilter> filters_;
};

}  // namespace kobushi
