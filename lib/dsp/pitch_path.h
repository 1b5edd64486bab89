// The second half of the pitch tracker: the likeliest path through the frames' candidates.
#pragma once

#include <span>
#include <vector>

#include "dsp/pitch_candidates.h"

namespace kobushi {

// Viterbi search with a fixed look-ahead, so memory does not grow with the input.
class PitchPath {
 public:
  explicit PitchPath(double frame_rate);

  // Takes the next frames, and returns F0 in Hz (0 where unvoiced) for those that are now settled.
  // `last` settles all.
  std::vector<float> push(std::span<const PitchFrame> frames, bool last);

 private:
  std::vector<float> loudest_nearby() const;
  std::vector<float> search(const std::vector<float>& loudest) const;

  float frame_rate_;
  std::vector<PitchFrame> frames_;
  size_t settled_ = 0;  // the first of `frames_` are kept only as context
  float loudest_before_ = -200;
};

}  // namespace kobushi
