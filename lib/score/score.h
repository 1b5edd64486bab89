#pragma once

#include <string>
#include <vector>

namespace kobushi {

constexpr double kMaxScoreSeconds = 24 * 3600;
constexpr size_t kMaxScoreNotes = 500'000;
constexpr size_t kMaxScoreBytes = 64 << 20;

struct Note {
  double start = 0;  // seconds from the start of the score
  double end = 0;
  double pitch = 0;
  std::string lyric;  // empty where the note goes on with the syllable before
  std::string place;  // for messages, such as "bar 12"
};

// One line of melody as it is performed: repeats are unfolded, ties joined and tempi applied.
struct Score {
  std::vector<Note> notes;  // in order, without overlaps; the gaps are rests
  double length = 0;        // seconds, closing rests included
};

// As "C#4".
std::string pitch_name(double pitch);

}  // namespace kobushi
