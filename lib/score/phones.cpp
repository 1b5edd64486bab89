#include "score/phones.h"

#include <algorithm>

#include "base/error.h"
#include "score/phonemes.h"

namespace kobushi {
namespace {

constexpr size_t kMaxPhonemesPerNote = 200;
// The most that consonants may take of a note, and of a rest.
constexpr double kConsonantShareOfNote = 0.5;
constexpr double kConsonantShareOfRest = 0.9;

constexpr std::string_view kHold = "-";  // stands for the vowel before

// A note without a vowel holds the one before, and takes over the consonants that closed it.
void hold_vowels(const Score& score, std::vector<std::vector<std::string>>& phonemes) {
  for (size_t i = 0; i < phonemes.size(); ++i) {
    if (phonemes[i].size() > kMaxPhonemesPerNote)
      throw Error("{}: a note has more than the limit of {} phonemes", score.notes[i].place,
                  kMaxPhonemesPerNote);
    if (std::ranges::any_of(phonemes[i], is_nucleus)) continue;
    if (i > 0 && phonemes[i].empty() && score.notes[i - 1].end == score.notes[i].start) {
      std::vector<std::string>& before = phonemes[i - 1];
      const auto coda = std::find_if(before.rbegin(), before.rend(), [](const std::string& symbol) {
                          return symbol == kHold || is_nucleus(symbol);
                        }).base();
      phonemes[i].assign(coda, before.end());
      before.erase(coda, before.end());
    }
    phonemes[i].emplace(phonemes[i].begin(), kHold);
  }
}

void add_rest(std::vector<Phone>& phones, double until) {
  const double start = phones.empty() ? 0 : phones.back().end;
  if (until > start + 1e-6) phones.push_back({.symbol = std::string(kRest), .start = start, .end = until});
}

void fill_evenly(std::span<Phone> phones, double start, double end) {
  const double each = (end - start) / static_cast<double>(phones.size());
  for (Phone& phone : phones) {
    phone.start = start;
    phone.end = start += each;
  }
}

// Shares out the time from `start` to `end`: consonants keep their natural length as far as they may,
// and vowels or silence fill what is left.
void fill(std::span<Phone> phones, std::span<const double> natural, double start, double end) {
  const auto stretches = [](const Phone& phone) {
    return phone.is_rest() || (is_nucleus(phone.symbol) && !phone.brief);
  };
  double fixed = 0;
  double elastic = 0;
  for (size_t i = 0; i < phones.size(); ++i) (stretches(phones[i]) ? elastic : fixed) += natural[i];
  const double room = (end - start) * (phones[0].is_rest() ? kConsonantShareOfRest : kConsonantShareOfNote);
  if (elastic == 0) return fill_evenly(phones, start, end);
  const double squeeze = fixed > room ? room / fixed : 1;
  const double stretch = (end - start - squeeze * fixed) / elastic;
  for (size_t i = 0; i < phones.size(); ++i) {
    phones[i].start = start;
    phones[i].end = start += natural[i] * (stretches(phones[i]) ? stretch : squeeze);
  }
  phones.back().end = end;
}

}  // namespace

bool is_on_beat(const std::vector<Phone>& phones, size_t index) {
  const Phone& phone = phones[index];
  return !phone.is_rest() && !phone.leads &&
         (index == 0 || phones[index - 1].leads || phones[index - 1].note != phone.note);
}

std::vector<Phone> phones_of(const Score& score, std::vector<std::vector<std::string>> phonemes) {
  hold_vowels(score, phonemes);
  std::vector<Phone> phones;
  std::string vowel = "a";  // the last one sung
  for (int index = 0; index < std::ssize(score.notes); ++index) {
    const Note& note = score.notes[index];
    const std::vector<std::string>& symbols = phonemes[index];
    add_rest(phones, note.start);
    bool before_beat = true;
    for (const std::string& written : symbols) {
      const std::string symbol = written == kHold ? vowel : written;
      const bool slur = !phones.empty() && phones.back().symbol == symbol && is_nucleus(symbol) &&
                        (written == kHold || without_language(symbol) == symbol);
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
                        .given_seconds = note.phoneme_seconds.size() == symbols.size()
                                             ? note.phoneme_seconds[&written - symbols.data()]
                                             : 0,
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
