#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "base/ticks.h"
#include "score/formats.h"
#include "score/phonemes.h"

namespace kobushi {
namespace {

// What lies between two marks of a full-context label.
std::string field(const std::string& context, std::string_view before, std::string_view after) {
  const size_t mark = context.find(before);
  if (mark == std::string::npos) throw Error("the label has no {}", before);
  const size_t first = mark + before.size();
  return context.substr(first, context.find(after, first) - first);
}

// Aligned labels start a note's consonants before its beat.
void move_last_beat(std::vector<Note>& notes, double vowel_start) {
  if (notes.size() > 1 && notes[notes.size() - 2].end == notes.back().start)
    notes[notes.size() - 2].end = vowel_start;
  notes.back().start = vowel_start;
}

}  // namespace

// The lengths inside the labels are rounded and capped, so only the time columns count.
Score parse_sinsy_labels(std::string_view text) {
  Score score;
  std::string last_note;
  bool awaits_vowel = false;
  for (size_t line = 0; const std::string_view row : lines_of(text)) {
    ++line;
    const std::vector<std::string> words = split(row);
    if (words.empty() || words[0].starts_with('#')) continue;
    const std::string place = std::format("line {}", line);
    at_place(place, [&] {
      if (words.size() != 3) throw Error("expected 'start end label'");
      const std::vector<double> times = parse_numbers({words[0], words[1]});
      const double start = times[0] / kTicksPerSecond;
      score.length = times[1] / kTicksPerSecond;
      const std::string symbol = standard_phoneme(field(words[2], "-", "+"));
      const std::optional<double> pitch = parse_pitch(field(words[2], "/E:", "]"));
      // With its neighbours, and its place in the phrase.
      const std::string this_note = field(words[2], "/D:", "/G:");
      const bool note_differs = std::exchange(last_note, this_note) != this_note;
      if (!pitch || is_silence(symbol)) return;
      if (note_differs || score.notes.empty()) {
        score.notes.push_back({.start = start, .pitch = *pitch, .lyric = "[]", .place = place});
        awaits_vowel = true;
      }
      Note& note = score.notes.back();
      if (is_nucleus(symbol) && std::exchange(awaits_vowel, false)) move_last_beat(score.notes, start);
      note.lyric.insert(note.lyric.size() - 1, (note.lyric.size() > 2 ? " " : "") + symbol);
      note.end = score.length;
    });
  }
  return score;
}

}  // namespace kobushi
