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
  std::vector<Phone> phones;
  std::vector<Curve> curves;
  bool timed = false;  // whether the phones have their own times, from labels, or still those of their notes

  double seconds() const { return phones.back().end; }
};

SongPlan plan_song(const std::string& path, const SongOptions& options, const Pronouncer& pronounce);

}  // namespace kobushi
