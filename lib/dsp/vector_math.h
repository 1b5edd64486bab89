// Inner loops, compiled for each width of vector unit.
#pragma once

#include <span>

namespace kobushi {

// The first `window.size()` values of `product` become samples * window.
void multiply(std::span<const float> samples, std::span<const float> window, std::span<float> product);

// (|X|^2 + epsilon)^(power / 2) for the first `out.size()` bins of `spectrum`; `power` is 1 or 2.
void magnitudes(std::span<const float> spectrum, int power, float epsilon, std::span<float> out);

// Over the length of `a`.
float dot(std::span<const float> a, std::span<const float> b);

// The cosine of the angle between `a` and as much of `b`, under a parabolic window; 0 if either is silent.
float correlation(std::span<const float> a, std::span<const float> b);

}  // namespace kobushi
