// A song as the acoustic model sees it: a row for each phoneme, with the note that it is sung on.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "score/score.h"

namespace kobushi {

struct Phone {
  std::string symbol;
  int note = -1;             // which note of the score; -1 in a rest
  double pitch = 0;          // of that note
  double note_seconds = 0;   // its written length
  bool leads = false;        // a consonant that comes before its note's beat
  bool slur = false;         // goes on with the vowel before, on a new note
  bool brief = false;        // a vowel that only glides, as the end of a diphthong does
  double given_seconds = 0;  // how long it should be, where that is not left to the voice
  double start = 0;          // seconds
  double end = 0;

  bool is_rest() const { return note < 0; }
};

// The phones of a score, rests included, from 0 to its end. Each has the times of its whole note.
// `phonemes` has each note's. The consonants that close a syllable wait until the notes that hold it have
// passed.
std::vector<Phone> phones_of(const Score& score, std::vector<std::vector<std::string>> phonemes);

// Whether a phone starts on its note's beat: the note's first vowel does.
bool is_on_beat(const std::vector<Phone>& phones, size_t index);

// Gives the phones from `phones_of` their own times. A note's first vowel starts on its beat, and the
// consonants that lead it take their time from the note or rest before; at time 0, from their own note.
// `natural_seconds` is how long each phone would be if it were free to choose.
void fit_to_notes(std::span<Phone> phones, std::span<const double> natural_seconds);

}  // namespace kobushi
