#include "score/phones.h"

#include <algorithm>

#include "base/error.h"
#include "score/lyrics.h"
#include "score/phonemes.h"

namespace kobushi {
namespace {

constexpr size_t kMaxPhonemesPerNote = 200;
// The most that consonants may take of a note, and of a rest.
constexpr double kConsonantShareOfNote = 0.5;
constexpr double kConsonantShareOfRest = 0.9;

std::vector<std::string> read_lyric(const Note& note) {
  const auto phonemes = lyric_phonemes(note.lyric);
  if (!phonemes) {
    throw Error(
        "{}: cannot read the syllable '{}' as kana or romaji; respell it, or sing without words with "
        "--syllable la",
        note.place, note.lyric);
  }
  if (phonemes->size() > kMaxPhonemesPerNote) {
    throw Error("{}: a note has more than the limit of {} phonemes", note.place, kMaxPhonemesPerNote);
  }
  return *phonemes;
}

void add_rest(std::vector<Phone>& phones, double until) {
  const double start = phones.empty() ? 0 : phones.back().end;
  if (until > start + 1e-6) phones.push_back({.symbol = std::string(kRest), .start = start, .end = until});
}

// Shares out the time from `start` to `end`: consonants keep their natural length as far as they may,
// and vowels or silence fill what is left.
void fill(std::span<Phone> phones, std::span<const double> natural, double start, double end) {
  const auto stretches = [](const Phone& phone) { return phone.is_rest() || is_nucleus(phone.symbol); };
  double fixed = 0;
  double elastic = 0;
  for (size_t i = 0; i < phones.size(); ++i) (stretches(phones[i]) ? elastic : fixed) += natural[i];
  const double room = (end - start) * (phones[0].is_rest() ? kConsonantShareOfRest : kConsonantShareOfNote);
  const double squeeze = fixed > room ? room / fixed : 1;
  const double stretch = (end - start - squeeze * fixed) / elastic;
  for (size_t i = 0; i < phones.size(); ++i) {
    phones[i].start = start;
    phones[i].end = start += natural[i] * (stretches(phones[i]) ? stretch : squeeze);
  }
  phones.back().end = end;
}

}  // namespace

std::vector<Phone> phones_of(const Score& score, const std::string& syllable) {
  if (syllable.empty() &&
      std::ranges::all_of(score.notes, [](const Note& note) { return note.lyric.empty(); })) {
    throw Error("has no lyrics; sing it without words with --syllable la");
  }
  std::vector<Phone> phones;
  std::string vowel = "a";  // the last one sung
  for (int index = 0; index < std::ssize(score.notes); ++index) {
    Note note = score.notes[index];
    if (!syllable.empty()) note.lyric = syllable;
    add_rest(phones, note.start);
    std::vector<std::string> symbols = read_lyric(note);
    if (std::ranges::none_of(symbols, is_nucleus) && (symbols.empty() || symbols[0] != kHold)) {
      symbols.emplace(symbols.begin(), kHold);
    }
    bool before_beat = true;
    for (const std::string& written : symbols) {
      const std::string symbol = written == kHold ? vowel : written;
      const bool slur = !phones.empty() && phones.back().symbol == symbol && is_nucleus(symbol);
      if (slur && phones.back().note == index) continue;
      if (is_nucleus(symbol)) {
        vowel = symbol;
        before_beat = false;
      }
      phones.push_back({.symbol = symbol,
                        .note = index,
                        .pitch = note.pitch,
                        .note_seconds = note.end - note.start,
                        .leads = before_beat,
                        .slur = slur,
                        .start = note.start,
                        .end = note.end});
    }
  }
  add_rest(phones, score.length);
  return phones;
}

void fit_to_notes(std::span<Phone> phones, std::span<const double> natural_seconds) {
  // A group runs from one beat to the next: what is inside a note or rest, then what leads the next note.
  for (size_t first = 0, end = 0; first < phones.size(); first = end) {
    while (end < phones.size() && phones[end].note == phones[first].note) ++end;
    while (end < phones.size() && phones[end].leads) ++end;
    fill(phones.subspan(first, end - first), natural_seconds.subspan(first), phones[first].start,
         phones[first].end);
  }
}

}  // namespace kobushi
