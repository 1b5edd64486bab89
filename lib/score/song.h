#pragma once

#include <string>
#include <vector>

#include "score/lyrics.h"
#include "score/phones.h"
#include "score/read.h"

namespace kobushi {

struct SongOptions {
  ScoreChoice choice;
  LyricOptions lyrics;
  std::string timing;  // a label file
  double transpose = 0;
};

// What there is to sing.
struct SongPlan {
  std::vector<Phone>
      phones;  // from the lyrics, with their notes' times; or from the timing labels, with their own
  std::vector<Curve> curves;
};

SongPlan plan_song(const std::string& path, const SongOptions& options, const Pronouncer& pronounce);

}  // namespace kobushi
