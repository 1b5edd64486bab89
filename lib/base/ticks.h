#pragma once

#include <cmath>
#include <cstdint>

namespace kobushi {

// Time in units of 100 ns. Integers, so that boundaries compare exactly.
using Ticks = int64_t;

constexpr Ticks kTicksPerSecond = 10'000'000;
// The latest time that a stream or label may name: 100 days.
constexpr Ticks kMaxTicks = kTicksPerSecond * 86'400 * 100;

inline Ticks to_ticks(double seconds) { return std::llround(seconds * kTicksPerSecond); }
inline double to_seconds(Ticks ticks) { return static_cast<double>(ticks) / kTicksPerSecond; }

}  // namespace kobushi
