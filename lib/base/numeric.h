#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <string_view>
#include <vector>

// Compiles a function for AVX-512, AVX2 and plain x86-64; the loader picks one.
#if defined(__x86_64__) && !defined(__clang__)
#define KOBUSHI_VECTORISED [[gnu::target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")]]
#else
#define KOBUSHI_VECTORISED
#endif

namespace kobushi {

// The value that `share` of `values` lie below; 0 when there are none.
inline double quantile(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  const auto nth = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, nth);
  return *nth;
}

inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

// Pitches are MIDI note numbers, with fractions: 69 is A4, 440 Hz.
inline double pitch_to_hz(double pitch) { return 440 * std::exp2((pitch - 69) / 12); }
inline double hz_to_pitch(double hz) { return 69 + 12 * std::log2(hz / 440); }

// A number that depends only on the text, the same everywhere, to seed what should differ from one key to the
// next.
inline uint64_t hash_of(std::string_view text) {
  uint64_t hash = 0;
  for (const unsigned char byte : text) hash = hash * 1'000'003 + byte;
  return hash;
}

// Seeded random numbers that are the same with every standard library.
class Random {
 public:
  explicit Random(uint64_t seed, uint64_t stream = 0) : engine_(seed * 0x9E3779B97F4A7C15 + stream) {}

  int64_t below(int64_t limit) { return static_cast<int64_t>(engine_() % static_cast<uint64_t>(limit)); }
  double between(double low, double high) {
    return low + (high - low) * std::ldexp(static_cast<double>(engine_() >> 11), -53);
  }
  bool chance(double probability) { return between(0, 1) < probability; }

 private:
  std::mt19937_64 engine_;
};

}  // namespace kobushi
