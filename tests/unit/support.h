#pragma once

#include <filesystem>
#include <numbers>
#include <numeric>
#include <string>
#include <vector>

#include <gtest/gtest.h>
#include <unistd.h>

#include "base/error.h"
#include "base/json.h"
#include "base/numeric.h"
#include "base/output.h"
#include "base/text.h"

namespace kobushi {

// A path in a folder that is removed when the tests end.
inline std::string scratch_path(const std::string& name) {
  static const struct Folder {
    Folder() { make_folder(path); }
    ~Folder() { std::filesystem::remove_all(path); }
    std::filesystem::path path =
        std::filesystem::temp_directory_path() / std::format("kobushi-test-{}", getpid());
  } folder;
  return folder.path / name;
}

inline std::string scratch_file(const std::string& name, std::string_view bytes) {
  write_file(scratch_path(name), bytes, Output::Content::kText);
  return scratch_path(name);
}

inline std::string bytes_in(const std::string& path) { return Input(path).read_all(1 << 30); }

inline std::string test_data(const std::string& name) { return KOBUSHI_TEST_DATA "/" + name; }

// Values from -0.5 to 0.5 that depend only on a name; bench/references.py has the same.
inline std::vector<float> pattern(const std::string& name, int64_t count) {
  const int64_t salt = 31 * std::accumulate(name.begin(), name.end(), int64_t{0});
  std::vector<float> values(count);
  for (int64_t index = 0; index < count; ++index) {
    const int64_t i = index % 1000003;
    values[index] =
        static_cast<float>(static_cast<double>((i * i * 7919 + i * 104729 + salt) % 65521) / 65521 - 0.5);
  }
  return values;
}

// Harmonics that fall by 6 dB an octave, at the frequency `hz(seconds)`.
template <class Curve>
std::vector<float> sung_tone(double seconds, int rate, const Curve& hz) {
  std::vector<float> samples(std::lround(seconds * rate));
  double phase = 0;
  for (size_t i = 0; i < samples.size(); ++i) {
    const double now = hz(static_cast<double>(i) / rate);
    phase += 2 * std::numbers::pi * now / rate;
    for (int k = 1; k <= 12 && k * now < 0.45 * rate; ++k)
      samples[i] += static_cast<float>(0.2 * std::sin(k * phase) / k);
  }
  return samples;
}

inline double largest_difference(std::span<const float> a, std::span<const float> b) {
  if (a.size() != b.size() || a.empty()) return 1e30;
  double largest = 0;
  for (size_t i = 0; i < a.size(); ++i)
    largest = std::isfinite(a[i] - b[i]) ? std::max<double>(largest, std::abs(a[i] - b[i])) : 1e30;
  return largest;
}

template <class Work>
testing::AssertionResult fails_with(std::string_view words, const Work& work) {
  try {
    work();
  } catch (const Error& error) {
    if (std::string_view(error.what()).find(words) != std::string_view::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the message is: " << error.what();
  }
  return testing::AssertionFailure() << "nothing was thrown";
}

// Gives `parse` damaged copies of `sample`. Each must be read or refused with an Error, and some must be
// refused.
template <class Parse>
void survives_damage(const std::string& sample, const Parse& parse) {
  Random random(7);
  int refused = 0;
  for (int trial = 0; trial < 500; ++trial) {
    std::string bytes = sample;
    for (int64_t edits = 1 + random.below(3); edits > 0 && !bytes.empty(); --edits) {
      const int64_t place = random.below(std::ssize(bytes));
      const int64_t kind = random.below(4);
      if (kind == 0) bytes[place] = static_cast<char>(random.below(256));
      if (kind == 1) bytes[place] = "0123456789-e"[random.below(12)];
      if (kind == 2) bytes.erase(place, random.below(12));
      if (kind == 3) bytes.insert(place, sample.substr(random.below(std::ssize(sample)), random.below(30)));
    }
    try {
      parse(bytes);
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
}

}  // namespace kobushi
