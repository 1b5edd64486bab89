#include "dsp/vector_math.h"

#include <cmath>

#include "base/numeric.h"

namespace kobushi {

KOBUSHI_VECTORISED void multiply(std::span<const float> samples, std::span<const float> window,
                                 std::span<float> product) {
#pragma omp simd
  for (size_t i = 0; i < window.size(); ++i) product[i] = samples[i] * window[i];
}

KOBUSHI_VECTORISED void magnitudes(std::span<const float> spectrum, int power, float epsilon,
                                   std::span<float> out) {
#pragma omp simd
  for (size_t i = 0; i < out.size(); ++i) {
    const float squared =
        spectrum[2 * i] * spectrum[2 * i] + spectrum[2 * i + 1] * spectrum[2 * i + 1] + epsilon;
    out[i] = power == 2 ? squared : std::sqrt(squared);
  }
}

KOBUSHI_VECTORISED float dot(std::span<const float> a, std::span<const float> b) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (size_t i = 0; i < a.size(); ++i) sum += a[i] * b[i];
  return sum;
}

KOBUSHI_VECTORISED float correlation(std::span<const float> a, std::span<const float> b) {
  const auto length = static_cast<int>(a.size());
  const float scale = 4 / static_cast<float>(a.size() * a.size());
  float ab = 0;
  float aa = 0;
  float bb = 0;
#pragma omp simd reduction(+ : ab, aa, bb)
  for (int i = 0; i < length; ++i) {
    const float weight = (static_cast<float>(i) + 0.5F) * (static_cast<float>(length - i) - 0.5F) * scale;
    ab += weight * a[i] * b[i];
    aa += weight * a[i] * a[i];
    bb += weight * b[i] * b[i];
  }
  return ab / (std::sqrt(aa) * std::sqrt(bb) + 1e-20F);
}

}  // namespace kobushi
