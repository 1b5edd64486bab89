// Timed phones on the grid of frames, cut at rests.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "score/phones.h"

namespace kobushi {

// What is sung between two rests, with a little of each rest.
struct Phrase {
  std::vector<Phone> phones;
  std::vector<int64_t> bounds;  // the song's frame at which each phone starts, then where the last ends

  int64_t first_frame() const { return bounds.front(); }
  int64_t frames() const { return bounds.back() - bounds.front(); }
};

// The phrases do not overlap, and leave out the middle of long rests.
std::vector<Phrase> split_phrases(std::span<const Phone> phones, double frame_rate, int64_t song_frames);

}  // namespace kobushi
