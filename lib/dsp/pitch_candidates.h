// The first half of the pitch tracker: what each frame, taken alone, might be.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <boost/container/static_vector.hpp>

namespace kobushi {

constexpr double kLowestF0 = 50;
constexpr double kHighestF0 = 1400;
constexpr size_t kMaxCandidates = 6;

struct PitchCandidate {
  float hz = 0;
  float periodicity = 0;  // correlation with one period later, at most 1
  float salience = 0;     // height of its autocorrelation peak beside the frame's highest, at most 1
};

struct PitchFrame {
  float level_db = 0;  // RMS against full scale
  boost::container::static_vector<PitchCandidate, kMaxCandidates> candidates;
};

// Periods are proposed by the autocorrelation of a long window, taken from the magnitude spectrum rather
// than its square so that one strong harmonic cannot pose as the fundamental. Each is then refined and rated
// by normalised cross-correlation over a few of its own periods, which follows vibrato and note changes.
// Immutable, so threads may share one.
class PitchAnalyser {
 public:
  PitchAnalyser(int rate, int hop);

  // How many samples `analyse` needs before the first frame's centre and after the last's.
  int margin() const { return rate_ / 10; }
  std::vector<PitchFrame> analyse(std::span<const float> samples, int64_t frames) const;

 private:
  void refine(const float* center, PitchCandidate& candidate) const;

  int rate_;
  int hop_;
  std::vector<float> window_;
};

}  // namespace kobushi
