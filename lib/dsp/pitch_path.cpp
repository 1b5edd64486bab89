#include "dsp/pitch_path.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace kobushi {
namespace {

constexpr float kLookAheadSeconds = 3;
constexpr float kContextSeconds = 0.5;
constexpr float kForgetDbPerSecond = 2;

// Scores are per frame at this rate; costs of transitions are scaled to keep their weight at any other.
constexpr float kTunedFrameRate = 80;
constexpr float kVoicingThreshold = 0.42;
constexpr float kSalienceWeight = 0.35;
constexpr float kCostPerOctaveJump = 0.9;
constexpr float kCostOfVoicingChange = 0.35;

// A state is a candidate's index plus one, or 0 for unvoiced.
using States = std::array<float, kMaxCandidates + 1>;

// Sound far below the singing, or near the limit of hearing, is hum or room noise however periodic it is.
float unvoiced_score(float level_db, float loudest_db) {
  const float too_quiet = std::max({0.F, loudest_db - 30 - level_db, -62 - level_db});
  return kVoicingThreshold + 0.05F * too_quiet;
}

// Rumble and mains hum are low as well as quiet, so low candidates need more level than others.
float voiced_score(const PitchCandidate& candidate, float below_loudest_db) {
  const float rumble = std::max(0.F, below_loudest_db - 18) * std::clamp((130 - candidate.hz) / 40, 0.F, 1.F);
  return candidate.periodicity - kSalienceWeight * (1 - candidate.salience) - 0.04F * rumble;
}

}  // namespace

PitchPath::PitchPath(double frame_rate) : frame_rate_(static_cast<float>(frame_rate)) {}

std::vector<float> PitchPath::loudest_nearby() const {
  const float fade = kForgetDbPerSecond / frame_rate_;
  std::vector<float> loudest(frames_.size());
  float level = loudest_before_;
  for (size_t i = 0; i < frames_.size(); ++i)
    loudest[i] = level = std::max(level - fade, frames_[i].level_db);
  for (size_t i = frames_.size(); i-- > 0;) loudest[i] = level = std::max(level - fade, loudest[i]);
  return loudest;
}

std::vector<float> PitchPath::search(const std::vector<float>& loudest) const {
  const float weight = frame_rate_ / kTunedFrameRate;
  std::vector<std::array<uint8_t, kMaxCandidates + 1>> came_from(frames_.size());
  States best{};
  States octaves{};
  size_t states = 1;
  for (size_t t = 0; t < frames_.size(); ++t) {
    const auto& candidates = frames_[t].candidates;
    const States best_before = best;
    const States octaves_before = octaves;
    const size_t states_before = std::exchange(states, candidates.size() + 1);
    for (size_t to = 0; to < states; ++to) {
      octaves[to] = to == 0 ? 0 : std::log2(candidates[to - 1].hz);
      best[to] = -1e30;
      for (size_t from = 0; from < states_before; ++from) {
        const float cost = (from == 0) != (to == 0)
                               ? kCostOfVoicingChange
                               : kCostPerOctaveJump * std::abs(octaves[to] - octaves_before[from]);
        if (const float score = best_before[from] - weight * cost; score > best[to]) {
          best[to] = score;
          came_from[t][to] = static_cast<uint8_t>(from);
        }
      }
      best[to] += to == 0 ? unvoiced_score(frames_[t].level_db, loudest[t])
                          : voiced_score(candidates[to - 1], loudest[t] - frames_[t].level_db);
    }
  }
  std::vector<float> f0(frames_.size());
  size_t state = std::max_element(best.data(), best.data() + states) - best.data();
  for (size_t t = frames_.size(); t-- > 0; state = came_from[t][state]) {
    f0[t] = state == 0 ? 0 : frames_[t].candidates[state - 1].hz;
  }
  return f0;
}

std::vector<float> PitchPath::push(std::span<const PitchFrame> frames, bool last) {
  frames_.insert(frames_.end(), frames.begin(), frames.end());
  const auto first = static_cast<ptrdiff_t>(settled_);
  const ptrdiff_t end = std::ssize(frames_) - (last ? 0 : std::lround(kLookAheadSeconds * frame_rate_));
  if (end <= first) return {};
  const std::vector<float> loudest = loudest_nearby();
  const std::vector<float> f0 = search(loudest);

  const ptrdiff_t dropped = std::max<ptrdiff_t>(0, end - 1 - std::lround(kContextSeconds * frame_rate_));
  loudest_before_ = loudest[dropped];
  frames_.erase(frames_.begin(), frames_.begin() + dropped);
  settled_ = end - dropped;
  return {f0.begin() + first, f0.begin() + end};
}

}  // namespace kobushi
