#pragma once

#include <optional>
#include <string>
#include <vector>

namespace kobushi {

constexpr double kMaxScoreSeconds = 24 * 3600;
constexpr size_t kMaxScoreNotes = 500'000;
constexpr size_t kMaxScoreBytes = 64 << 20;
constexpr double kMaxTransposition = 48;

struct Note {
  double start = 0;  // seconds from the start of the score
  double end = 0;
  double pitch = 0;
  // Empty where the note goes on with the syllable before. A hyphen at its end, or a "+" on the next note,
  // carries the word on. Phonemes in brackets, as in "night[n ay t]", stand for themselves.
  std::string lyric;
  std::string place;                    // for messages, such as "bar 12"
  std::vector<double> phoneme_seconds;  // how long each of the bracketed phonemes is, if the score says
};

// Semitones over time, straight between the points.
struct Curve {
  struct Point {
    double seconds = 0;
    double semitones = 0;
  };

  bool is_bend = false;  // a bend is added to the sung pitch; any other curve takes its place
  std::vector<Point> points;
};

// One line of melody as it is performed: repeats are unfolded, ties joined and tempi applied.
struct Score {
  std::vector<Note> notes;  // in order, without overlaps; the gaps are rests
  double length = 0;        // seconds, closing rests included
  std::vector<Curve> curves;

  // Sorts the notes, shortens those that overlap the next, keeps the top of a chord, and checks the limits.
  void settle();
  void transpose(double semitones);
  bool has_lyrics() const;
};

// As "C#4".
std::string pitch_name(double pitch);
// From "C#4", "Db4", "D#4/Eb4", "C4+12" (cents) or a MIDI number; nothing for any other text.
std::optional<double> parse_pitch(std::string_view text);

// Which of a score's parts or tracks to sing: `wanted` by name or number from 1, or else the first with
// lyrics, or else the first with notes.
struct PartSummary {
  std::string name;
  std::string id;
  bool has_notes = false;
  bool has_lyrics = false;
};
size_t choose_part(const std::vector<PartSummary>& parts, const std::string& wanted);

}  // namespace kobushi
