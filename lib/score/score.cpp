#include "score/score.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.h"
#include "base/text.h"

namespace kobushi {

void Score::settle() {
  if (notes.size() > kMaxScoreNotes) throw Error("has more than the limit of {} notes", kMaxScoreNotes);
  for (const Note& note : notes) {
    if (!(note.start >= 0 && note.end >= note.start))
      throw Error("{}: a note has a negative time or length", note.place);
    if (!(note.pitch >= 0 && note.pitch <= 140))
      throw Error("{}: a note is outside the range of hearing", note.place);
    length = std::max(length, note.end);
  }
  if (!(length <= kMaxScoreSeconds))
    throw Error("is longer than the limit of {} hours", kMaxScoreSeconds / 3600);
  std::erase_if(notes, [](const Note& note) { return note.end < note.start + 1e-6; });
  std::ranges::stable_sort(notes, {}, [](const Note& note) { return std::pair(note.start, -note.pitch); });
  std::vector<Note> line;
  for (Note& note : notes) {
    if (!line.empty() && note.start < line.back().start + 1e-6) {
      if (line.back().lyric.empty()) line.back().lyric = note.lyric;
      continue;
    }
    if (!line.empty() && line.back().end > note.start - 1e-6) line.back().end = note.start;
    line.push_back(std::move(note));
  }
  notes = std::move(line);
  std::erase_if(curves, [](const Curve& curve) { return curve.points.size() < 2; });
  for (Curve& curve : curves) {
    const auto is_sane = [](const Curve::Point& point) {
      return std::abs(point.seconds) <= 2 * kMaxScoreSeconds && std::abs(point.semitones) <= 200;
    };
    if (!std::ranges::all_of(curve.points, is_sane)) throw Error("a pitch curve is out of range");
    std::ranges::stable_sort(curve.points, {}, &Curve::Point::seconds);
  }
}

void Score::transpose(double semitones) {
  if (!(std::abs(semitones) <= kMaxTransposition))
    throw Error("cannot transpose by more than {} semitones", kMaxTransposition);
  for (Note& note : notes) note.pitch += semitones;
  for (Curve& curve : curves) {
    for (Curve::Point& point : curve.points) point.semitones += curve.is_bend ? 0 : semitones;
  }
}

bool Score::has_lyrics() const {
  return std::ranges::any_of(notes, [](const Note& note) { return !note.lyric.empty(); });
}

std::string pitch_name(double pitch) {
  constexpr std::array kNames = {"C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"};
  const int64_t number = std::max<int64_t>(0, std::llround(pitch));
  return std::format("{}{}", kNames.at(number % 12), number / 12 - 1);
}

std::optional<double> parse_pitch(std::string_view text) {
  if (const auto number = parse_number(text)) return number;
  const std::string name = lower(text.substr(0, text.find('/')));
  const size_t semitone = std::string_view("c d ef g a b").find(name.substr(0, 1));
  const size_t octave = name.find_first_not_of("#b", 1);
  if (octave == std::string::npos || semitone == std::string::npos) return std::nullopt;
  const size_t cents = std::min(name.find_first_of("+-", octave + 1), name.size());
  const auto octaves = parse_number(name.substr(octave, cents - octave));
  const auto detuning = cents == name.size() ? 0 : parse_number(name.substr(cents));
  if (!octaves || !detuning) return std::nullopt;
  const auto accidentals = [&](char sign) {
    return static_cast<double>(std::ranges::count(name.substr(1, octave - 1), sign));
  };
  return 12 * (*octaves + 1) + static_cast<double>(semitone) + accidentals('#') - accidentals('b') +
         *detuning / 100;
}

size_t choose_part(const std::vector<PartSummary>& parts, const std::string& wanted) {
  if (parts.empty()) throw Error("has no notes to sing");
  if (wanted.empty()) {
    const auto rank = [](const PartSummary& part) { return part.has_notes ? part.has_lyrics ? 2 : 1 : 0; };
    return std::ranges::max_element(parts, {}, rank) - parts.begin();
  }
  std::vector<std::string> names;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (lower(wanted) == lower(parts[i].name) || wanted == parts[i].id || wanted == std::to_string(i + 1))
      return i;
    names.push_back(std::format("{} ({})", i + 1, parts[i].name));
  }
  throw Error("has no part '{}'; its parts are {}", wanted, join(names, ", "));
}

}  // namespace kobushi
