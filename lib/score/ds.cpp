#include <algorithm>
#include <span>

#include "base/error.h"
#include "base/json.h"
#include "base/numeric.h"
#include "base/text.h"
#include "score/formats.h"
#include "score/phonemes.h"

namespace kobushi {
namespace {

// A field is a string of words, a number, or absent; some programs write "None" for that.
std::vector<std::string> words_in(const Json& segment, const char* key) {
  if (!segment.contains(key) || segment[key].is_null() || segment[key] == "None") return {};
  return split(segment[key].is_string() ? segment[key].get<std::string>() : dump_json(segment[key]),
               " \t\n,[]\"");
}

std::vector<double> numbers_in(const Json& segment, const char* key) {
  return at_place(key, [&] { return parse_numbers(words_in(segment, key)); });
}

// Hands out a segment's phonemes. A group of them starts on a note, so the consonants at its end lead the
// next one.
class PhonemeGroups {
 public:
  PhonemeGroups(const Json& segment, std::span<const std::string> symbols)
      : symbols_(symbols), sizes_(numbers_in(segment, "ph_num")), seconds_(numbers_in(segment, "ph_dur")) {
    if (!seconds_.empty() && seconds_.size() != symbols.size())
      throw Error("ph_dur and ph_seq differ in length");
  }

  size_t count() const { return sizes_.size(); }
  bool all_taken() const { return next_ == symbols_.size(); }

  // Returns whether the note got any.
  bool give_next(Note& note) {
    const double size = sizes_[group_++];
    if (size < 0 || size > static_cast<double>(symbols_.size() - next_))
      throw Error("ph_num adds up to more than ph_seq has");
    for (const size_t end = next_ + static_cast<size_t>(size); next_ < end; ++next_) {
      if (!is_silence(symbols_[next_])) waiting_.push_back(next_);
    }
    const auto after_vowels = std::find_if(waiting_.rbegin(), waiting_.rend(), [&](size_t i) {
                                return is_nucleus(symbols_[i]);
                              }).base();
    const auto end = !all_taken() && !is_silence(symbols_[next_]) ? after_vowels : waiting_.end();
    std::vector<std::string> own;
    for (const size_t i : std::span(waiting_.begin(), end)) {
      own.push_back(symbols_[i]);
      if (!seconds_.empty()) note.phoneme_seconds.push_back(seconds_[i]);
    }
    waiting_.erase(waiting_.begin(), end);
    note.lyric = '[' + join(own, " ") + ']';
    return !own.empty();
  }

 private:
  std::span<const std::string> symbols_;
  std::vector<double> sizes_, seconds_;
  std::vector<size_t> waiting_;
  size_t group_ = 0;
  size_t next_ = 0;
};

void add_notes(const Json& segment, std::span<const std::string> symbols, double time,
               const std::string& place, Score& score) {
  const std::vector<std::string> pitches = words_in(segment, "note_seq");
  const std::vector<double> lengths = numbers_in(segment, "note_dur");
  PhonemeGroups groups(segment, symbols);
  std::vector<double> slurs = numbers_in(segment, "note_slur");
  if (slurs.empty()) slurs.resize(pitches.size());
  if (pitches.empty() || groups.count() == 0)
    throw Error("needs note_seq, note_dur, ph_seq and ph_num; export it again with a current editor");
  if (lengths.size() != pitches.size() || slurs.size() != pitches.size())
    throw Error("note_seq, note_dur and note_slur differ in length");
  if (std::cmp_not_equal(std::ranges::count(slurs, 0), groups.count()))
    throw Error("ph_num needs an entry for each note that is no slur");

  for (size_t i = 0; i < pitches.size(); time += lengths[i++]) {
    const std::optional<double> pitch = parse_pitch(pitches[i]);
    if (!pitch && lower(pitches[i]) != "rest") throw Error("'{}' is no note", pitches[i]);
    Note note{.start = time, .end = time + lengths[i], .pitch = pitch.value_or(0), .place = place};
    score.length = std::max(score.length, note.end);
    const bool has_sound = slurs[i] != 0 || groups.give_next(note);
    if (pitch && has_sound) score.notes.push_back(std::move(note));
  }
  if (!groups.all_taken()) throw Error("ph_num adds up to less than ph_seq has");
}

Curve f0_curve(const Json& segment, double offset) {
  const std::vector<double> f0 = numbers_in(segment, "f0_seq");
  const std::vector<double> step = numbers_in(segment, "f0_timestep");
  if (!f0.empty() && (step.empty() || step[0] <= 0)) throw Error("f0_seq needs an f0_timestep");
  Curve curve;
  for (size_t i = 0; i < f0.size(); ++i) {
    if (f0[i] > 0) curve.points.push_back({offset + static_cast<double>(i) * step[0], hz_to_pitch(f0[i])});
  }
  return curve;
}

}  // namespace

Score parse_ds(std::string_view text) {
  Json segments = parse_json(text);
  if (!segments.is_array()) segments = Json::array({segments});
  std::vector<std::string> symbols;
  for (const Json& segment : segments) {
    if (!segment.contains("ph_seq")) throw Error("is JSON, but not a DiffSinger score: it has no ph_seq");
    for (const std::string& symbol : words_in(segment, "ph_seq")) symbols.push_back(standard_phoneme(symbol));
  }
  mark_language(symbols);

  Score score;
  std::span<const std::string> rest = symbols;
  for (size_t number = 1; const Json& segment : segments) {
    const std::string place = std::format("segment {}", number++);
    at_place(place, [&] {
      const std::vector<double> offset = numbers_in(segment, "offset");
      const double start = offset.empty() ? score.length : offset[0];
      const size_t count = words_in(segment, "ph_seq").size();
      const size_t notes_before = score.notes.size();
      add_notes(segment, std::exchange(rest, rest.subspan(count)).first(count), start, place, score);
      // A segment's opening rest may lie under the notes of the one before, whose curve must stay theirs.
      Curve curve = f0_curve(segment, start);
      const double taken = notes_before > 0 ? score.notes[notes_before - 1].end : 0;
      std::erase_if(curve.points, [&](const Curve::Point& point) { return point.seconds < taken; });
      score.curves.push_back(std::move(curve));
    });
  }
  return score;
}

}  // namespace kobushi
