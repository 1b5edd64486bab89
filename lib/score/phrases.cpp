#include "score/phrases.h"

#include <algorithm>
#include <cmath>

#include "score/phonemes.h"

namespace kobushi {
namespace {

constexpr double kShortestSplittingRest = 0.2;
constexpr double kRestKeptSeconds = 0.25;

}  // namespace

std::vector<Phrase> split_phrases(std::span<const Phone> phones, double frame_rate, int64_t song_frames) {
  const auto frame = [&](double seconds) {
    return std::min<int64_t>(song_frames, std::llround(seconds * frame_rate));
  };
  const int64_t kept = std::llround(kRestKeptSeconds * frame_rate);
  std::vector<Phrase> phrases(1, Phrase{.bounds = {0}});
  const auto extend = [&](const Phone& phone, int64_t end) {
    phrases.back().phones.push_back(phone);
    phrases.back().bounds.push_back(end);
  };
  for (const Phone& phone : phones) {
    const int64_t start = phrases.back().bounds.back();
    const bool last = &phone == &phones.back();
    const int64_t end =
        last && phone.is_rest() ? song_frames : std::max(start, frame(phone.end) + (last ? 1 : 0));
    if (phone.symbol == kRest && phone.end - phone.start >= kShortestSplittingRest) {
      const bool first = &phone == &phones.front();
      const int64_t middle = first ? start : last ? end : (start + end) / 2;
      extend(phone, std::min(middle, start + kept));
      phrases.push_back({.bounds = {std::max(middle, end - kept)}});
    }
    extend(phone, std::min(end, song_frames));
  }
  std::erase_if(phrases, [](const Phrase& phrase) {
    return phrase.frames() == 0 || std::ranges::all_of(phrase.phones, &Phone::is_rest);
  });
  return phrases;
}

}  // namespace kobushi
