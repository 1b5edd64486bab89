// What UTAU and OpenUtau have in common: how pitch is drawn on a note, and how lyrics name samples.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "score/score.h"

namespace kobushi {

constexpr double kUtauTicksPerQuarter = 480;

struct UtauNote {
  enum class Shape { kBoth, kLine, kEaseIn, kEaseOut };

  struct Point {
    double ms = 0;      // from the note's start
    double tenths = 0;  // of a semitone, from the note's pitch
    Shape to_next = Shape::kBoth;
  };

  struct Vibrato {
    double length = 0;  // per cent of the note, at its end
    double period_ms = 0;
    double cents = 0;
    double fade_in = 0;  // per cent of the vibrato
    double fade_out = 0;
    double phase = 0;  // per cent of a period
    double drift = 0;  // per cent of `cents`
  };

  Note note;
  std::vector<Point> points;
  bool snaps = true;  // the first point is at the pitch of the note before, if that touches
  Vibrato vibrato;
};

// Adds the note with its curves, unless its lyric stands for a rest or a breath. What only picks a sample is
// dropped from the lyric: "a か_C4" is "か". The editors' default slide between notes is left to the voice.
void add_utau_note(UtauNote written, Score& score);

}  // namespace kobushi
