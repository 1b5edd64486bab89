#include "prep/aligner.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/numeric.h"
#include "prep/evidence.h"
#include "score/phonemes.h"

namespace kobushi {
namespace {

constexpr double kMostCells = 1e9;  // phones times frames
constexpr double kSearchSeconds = 0.35;
constexpr double kBeatSpreadSeconds = 0.04;
constexpr size_t kNeighbourBeats = 12;
constexpr int kRounds = 3;
constexpr float kImpossible = -1e30F;

// The recording may start and end with silence that the score does not have.
std::vector<Phone> with_outer_rests(std::vector<Phone> phones) {
  if (!phones.front().is_rest()) phones.insert(phones.begin(), {.symbol = std::string(kRest)});
  if (!phones.back().is_rest())
    phones.push_back({.symbol = std::string(kRest), .start = phones.back().end, .end = phones.back().end});
  return phones;
}

// The frame at which each phone starts, and then the end: by Viterbi, with no idea of how long anything is.
// Also returns how well that fits.
std::pair<float, std::vector<int64_t>> rough_bounds(const std::vector<Phone>& phones,
                                                    const Evidence& evidence) {
  const size_t count = phones.size();
  std::vector<float> best(count, kImpossible);
  best[0] = best[1] = 0;
  std::vector<bool> entered(count * evidence.frames());
  for (int64_t t = 0; t < evidence.frames(); ++t) {
    for (size_t i = count; i-- > 0;) {
      if (t > 0 && i > 0 && best[i - 1] > best[i]) {
        best[i] = best[i - 1];
        entered[t * count + i] = true;
      }
      best[i] += evidence.fit(i, t);
    }
  }
  if (best[count - 2] < kImpossible / 2) throw Error("the recording is too short for its score");
  std::vector<int64_t> bounds(count + 1);
  size_t phone = best[count - 1] > best[count - 2] ? count - 1 : count - 2;
  std::fill(bounds.begin() + static_cast<ptrdiff_t>(phone) + 1, bounds.end(), evidence.frames());
  for (int64_t t = evidence.frames(); t-- > 0;) {
    if (entered[t * count + phone]) bounds[phone--] = t;
  }
  return {std::max(best[count - 1], best[count - 2]), bounds};
}

// Where each phone's note is due, in frames: on a line that is fitted, by medians, to the beats around it.
std::vector<double> due_frames(const std::vector<Phone>& phones, const std::vector<int64_t>& bounds,
                               double frame_rate) {
  std::vector<size_t> beats;
  for (size_t i = 0; i < phones.size(); ++i) {
    if (is_on_beat(phones, i)) beats.push_back(i);
  }
  std::vector<double> due;
  for (size_t i = 0; i < phones.size(); ++i) {
    const auto place = static_cast<size_t>(std::ranges::lower_bound(beats, i) - beats.begin());
    const size_t count = std::min(beats.size(), 2 * kNeighbourBeats);
    const auto near = std::span(beats).subspan(
        std::min(place - std::min(place, kNeighbourBeats), beats.size() - count), count);
    std::vector<double> values;
    for (size_t a = 0; a < count; ++a) {
      for (size_t b = a + std::max<size_t>(1, count / 3); b < count; ++b)
        values.push_back(static_cast<double>(bounds[near[b]] - bounds[near[a]]) /
                         (phones[near[b]].start - phones[near[a]].start));
    }
    const double slope = values.empty() ? frame_rate : median(values);
    values.clear();
    for (const size_t beat : near)
      values.push_back(static_cast<double>(bounds[beat]) + slope * (phones[i].start - phones[beat].start));
    due.push_back(median(values));
  }
  return due;
}

double usual_seconds(const Sound& sound) {
  if (sound.opening >= 0.8) return sound.opening > 0.9 ? 0.07 : 0.035;
  return (sound.opening > 0.1 && sound.opening < 0.5 ? 0.1 : 0.07) -
         (sound.voiced && sound.opening < 0.5 ? 0.015 : 0) + (sound.palatal ? 0.03 : 0);
}

// Log-likelihoods of a phone's length in frames, up to a second; any longer has the last.
std::vector<float> length_fits(const Phone& phone, double frame_rate) {
  if (phone.is_rest()) return {0};
  std::vector<float> fits = {kImpossible};
  for (int frames = 1; frames <= frame_rate; ++frames) {
    const double seconds = frames / frame_rate;
    const double miss = is_nucleus(phone.symbol) ? std::min(0.0, std::log(seconds / 0.06))
                                                 : std::log(seconds / usual_seconds(sound_of(phone.symbol)));
    fits.push_back(static_cast<float>(-6 * miss * miss));
  }
  return fits;
}

struct Choices {
  int64_t first = 0;  // the earliest frame at which a phone may start
  std::vector<float> scores;
  std::vector<int64_t> previous_start;
};

// The best bounds within reach of both `bounds` and the beats, with each phone's length taken into account.
std::vector<int64_t> refined_bounds(const std::vector<Phone>& phones, const Evidence& evidence,
                                    std::vector<int64_t> bounds) {
  const double rate = evidence.frame_rate();
  const std::vector<double> due = due_frames(phones, bounds, rate);
  const int64_t reach = std::llround(kSearchSeconds * rate);
  std::vector<Choices> choices = {{.scores = {0}}};
  for (size_t i = 1; i <= phones.size(); ++i) {
    const bool is_end = i == phones.size();
    const int64_t beat =
        is_end ? 0 : std::clamp<int64_t>(std::llround(due[i]), bounds[i] - 4 * reach, bounds[i] + 4 * reach);
    const Choices& before = choices.back();
    Choices here{.first =
                     is_end ? evidence.frames() : std::max(before.first, std::min(bounds[i], beat) - reach)};
    const int64_t last = is_end ? here.first : std::min(evidence.frames(), std::max(bounds[i], beat) + reach);
    std::vector<float> sums = {0};  // of the phone before, from its earliest start
    for (int64_t t = before.first; t < last; ++t) sums.push_back(sums.back() + evidence.fit(i - 1, t));
    const std::vector<float> lengths = length_fits(phones[i - 1], rate);
    for (int64_t start = here.first; start <= last; ++start) {
      std::pair<float, int64_t> best = {kImpossible, before.first};
      for (int64_t k = 0; k < std::ssize(before.scores) && before.first + k <= start; ++k) {
        const int64_t length = start - before.first - k;
        best = std::max(best, {before.scores[k] + sums[k + length] - sums[k] +
                                   lengths[std::min(length, std::ssize(lengths) - 1)],
                               before.first + k});
      }
      const double late = is_end || !is_on_beat(phones, i)
                              ? 0
                              : (static_cast<double>(start) - due[i]) / rate / kBeatSpreadSeconds;
      here.scores.push_back(best.first + 0.7F * std::min(evidence.change(start), 4.F) -
                            static_cast<float>(5 * std::log1p(late * late / 2)));
      here.previous_start.push_back(best.second);
    }
    choices.push_back(std::move(here));
  }
  for (size_t i = phones.size(); i > 0; --i)
    bounds[i - 1] = choices[i].previous_start[bounds[i] - choices[i].first];
  return bounds;
}

}  // namespace

std::vector<Label> align_phonemes(const std::vector<Phone>& written, const Utterance& tracks) {
  const std::vector<Phone> phones = with_outer_rests(written);
  if (static_cast<double>(phones.size()) * static_cast<double>(tracks.body.frames) > kMostCells)
    throw Error("is too long to align; cut it into songs of at most 20 minutes");
  Evidence evidence(phones, tracks);
  std::pair<std::pair<float, std::vector<int64_t>>, int> best = {{kImpossible, {}}, 0};
  for (const int key : evidence.likely_keys()) {
    evidence.set_key(key);
    best = std::max(best, {rough_bounds(phones, evidence), key});
  }
  evidence.set_key(best.second);
  std::vector<int64_t> bounds = refined_bounds(phones, evidence, best.first.second);
  for (int round = 0; round < kRounds; ++round) {
    evidence.learn(bounds);
    bounds = refined_bounds(phones, evidence, bounds);
  }
  const Recipe& clock = tracks.header.tracks[0].recipe;
  const auto time = [&](int64_t frame) {
    return std::clamp<Ticks>(to_ticks(clock.frame_seconds(frame) - 0.5 / clock.frame_rate()), 0,
                             tracks.duration);
  };
  std::vector<Label> labels;
  for (size_t i = 0; i < phones.size(); ++i) {
    if (phones[i].slur && !labels.empty()) {
      labels.back().end = time(bounds[i + 1]);
    } else if (bounds[i + 1] > bounds[i]) {
      labels.push_back({.start = time(bounds[i]), .end = time(bounds[i + 1]), .text = phones[i].symbol});
    }
  }
  return labels;
}

}  // namespace kobushi
