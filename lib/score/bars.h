// Written music, bar by bar, and how it is performed. Positions are quarter notes from the start of a bar.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "score/score.h"

namespace kobushi {

constexpr int kMaxRepeats = 100;
constexpr size_t kMaxPerformedBars = 200'000;

struct WrittenNote {
  double position = 0;
  double length = 0;  // 0 for a grace note
  double pitch = 0;
  bool tied_back = false;
  std::string voice;
  std::map<int, std::string> verses;  // lyrics by verse number
};

struct Bar {
  std::string number;
  double length = 0;
  std::vector<WrittenNote> notes;
  std::map<double, double> tempi;  // quarters per minute, by position

  bool starts_repeat = false;
  int repeat_times = 0;   // at its end: how often the section is played in all, or 0
  std::set<int> endings;  // the passes on which it is played; empty for all
  bool segno = false;
  bool coda = false;
  bool da_capo = false;
  bool dal_segno = false;
  bool to_coda = false;
  bool fine = false;
};

// Unfolds repeats, endings and jumps, giving each pass its verse, and reduces the notes to one line.
Score perform(const std::vector<Bar>& bars);

}  // namespace kobushi
