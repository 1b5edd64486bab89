// The events of a Standard MIDI File that matter to a singer. Times are in quarter notes.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "score/tempo.h"

namespace kobushi {

struct MidiText {
  double time = 0;
  std::string bytes;
};

struct MidiChannel {
  struct Note {
    double start = 0;
    double end = 0;
    int key = 0;
  };

  std::vector<Note> notes;                       // by start
  std::vector<std::pair<double, double>> bends;  // time and semitones
};

struct MidiTrack {
  std::string name;
  std::map<int, MidiChannel> channels;
  std::vector<MidiText> lyrics;
  std::vector<MidiText> texts;
};

struct MidiFile {
  std::vector<MidiTrack> tracks;
  TempoMap tempo;
  double ticks_per_quarter = 0;
  double first_bar = 4;  // its length
};

MidiFile parse_midi_file(std::string_view bytes);

}  // namespace kobushi
