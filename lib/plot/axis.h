#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

namespace kobushi {

// The values from `low` to `high`, laid over the pixels from `from` to `to`.
struct Axis {
  double low = 0;
  double high = 1;
  double from = 0;
  double to = 1;

  double at(double value) const { return std::lerp(from, to, (value - low) / (high - low)); }

  // Round values that are at least `pixels` apart.
  std::vector<double> ticks(double pixels) const {
    const double rough = (high - low) * pixels / std::max(1.0, std::abs(to - from));
    const double decade = std::pow(10, std::floor(std::log10(rough)));
    const double step = decade * (rough <= 2 * decade ? 2 : rough <= 5 * decade ? 5 : 10);
    std::vector<double> values;
    for (int64_t tick = std::llround(std::ceil(low / step)); static_cast<double>(tick) * step <= high; ++tick)
      values.push_back(static_cast<double>(tick) * step);
    return values;
  }
};

}  // namespace kobushi
