#include "score/match.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <optional>

#include "base/error.h"
#include "base/numeric.h"
#include "score/phonemes.h"

namespace kobushi {
namespace {

constexpr size_t kMaxPhonemes = 20'000;
constexpr double kMostEditedShare = 0.4;
constexpr double kShortestPiece = 0.025;
constexpr double kUnplacedSeconds = 0.25;

using Pairs = std::vector<std::pair<size_t, size_t>>;  // indices of a written and a sung phone

// Needleman-Wunsch. `extra_cost` is added to the cost of pairing two phones.
Pairs align(const std::vector<Phone>& written, const std::vector<Phone>& sung,
            const std::function<double(const Phone&, const Phone&)>& extra_cost) {
  enum Step : uint8_t { kPair, kSkipWritten, kSkipSung };
  const auto skip_cost = [](const Phone& phone) {
    return phone.is_rest() || phone.slur || phone.symbol == kClosure ? 0.3 : 1.0;
  };
  std::map<std::string, std::vector<double>> distances;  // from a written symbol to each sung phone
  std::vector<std::vector<Step>> steps(written.size() + 1, std::vector(sung.size() + 1, kSkipSung));
  std::vector<double> cost(sung.size() + 1);
  for (size_t j = 0; j < sung.size(); ++j) cost[j + 1] = cost[j] + skip_cost(sung[j]);
  for (size_t i = 0; i < written.size(); ++i) {
    std::vector<double>& distance = distances[written[i].symbol];
    for (size_t j = distance.size(); j < sung.size(); ++j)
      distance.push_back(phoneme_distance(written[i].symbol, sung[j].symbol));
    const double skip = skip_cost(written[i]);
    double diagonal = std::exchange(cost[0], cost[0] + skip);
    steps[i + 1][0] = kSkipWritten;
    for (size_t j = 0; j < sung.size(); ++j) {
      const double paired =
          diagonal + distance[j] + (distance[j] > 0 ? 0.3 : 0) + extra_cost(written[i], sung[j]);
      diagonal = cost[j + 1];
      std::tie(cost[j + 1], steps[i + 1][j + 1]) = std::min({std::pair(paired, kPair),
                                                             {diagonal + skip, kSkipWritten},
                                                             {cost[j] + skip_cost(sung[j]), kSkipSung}});
    }
  }
  Pairs pairs;
  for (size_t i = written.size(), j = sung.size(); i > 0 && j > 0;) {
    const Step step = steps[i][j];
    i -= step == kSkipSung ? 0 : 1;
    j -= step == kSkipWritten ? 0 : 1;
    if (step == kPair) pairs.emplace_back(i, j);
  }
  std::ranges::reverse(pairs);
  return pairs;
}

// Sung time by score time, for the notes whose first vowel was found among the labels.
std::map<double, double> anchors_of(const std::vector<Phone>& written, const std::vector<Phone>& sung,
                                    const Pairs& pairs) {
  std::map<double, double> anchors;
  for (const auto& [i, j] : pairs) {
    if (is_on_beat(written, i) && is_nucleus(sung[j].symbol)) anchors[written[i].start] = sung[j].start;
  }
  if (anchors.empty()) throw Error("no labelled vowel matches a note of the score");
  return anchors;
}

// Medians of slopes and of intercepts, which stray anchors do not move.
void fit_line(const std::map<double, double>& anchors, Match& match) {
  const std::vector<std::pair<double, double>> points(anchors.begin(), anchors.end());
  std::vector<double> values;
  for (size_t i = 0, half = (points.size() + 1) / 2; i + half < points.size(); ++i) {
    values.push_back((points[i + half].second - points[i].second) /
                     (points[i + half].first - points[i].first));
  }
  match.stretch = values.size() < 2 ? 1 : std::max(0.01, median(values));
  values.clear();
  for (const auto& [written, sung] : points) values.push_back(sung - match.stretch * written);
  match.offset = median(values);
  const auto unplaced = std::ranges::count_if(
      values, [&](double value) { return std::abs(value - match.offset) > kUnplacedSeconds; });
  match.unplaced_share = static_cast<double>(unplaced) / static_cast<double>(values.size());
}

double sung_time(const std::map<double, double>& anchors, double stretch, double written) {
  const auto after = anchors.lower_bound(written);
  if (after != anchors.end() && (after == anchors.begin() || after->first == written)) {
    return after->second + stretch * (written - after->first);
  }
  const auto before = std::prev(after);
  if (after == anchors.end()) return before->second + stretch * (written - before->first);
  return std::lerp(before->second, after->second, (written - before->first) / (after->first - before->first));
}

std::vector<Phone> phones_of_labels(const std::vector<Label>& labels) {
  std::vector<Phone> phones;
  const auto add = [&](const std::string& symbol, double end) {
    if (symbol == kRest && !phones.empty() && phones.back().symbol == kRest) {
      phones.back().end = end;
    } else {
      const double start = phones.empty() ? 0 : phones.back().end;
      phones.push_back({.symbol = symbol, .note = is_silence(symbol) ? -1 : 0, .start = start, .end = end});
    }
  };
  for (const Label& label : labels) {
    const double start = to_seconds(label.start);
    if (start > (phones.empty() ? 0 : phones.back().end) + kShortestPiece) add(std::string(kRest), start);
    add(standard_phoneme(label.text), to_seconds(label.end));
  }
  if (phones.back().end > kMaxScoreSeconds)
    throw Error("is longer than the limit of {} hours", kMaxScoreSeconds / 3600);
  return phones;
}

// `beats` has, by sung time, the first vowel of each written note.
std::vector<Phone> put_on_notes(const std::vector<Phone>& sung, const std::map<double, Phone>& beats) {
  std::vector<Phone> phones;
  const auto take_note = [](Phone& phone, const Phone& from) {
    std::tie(phone.note, phone.pitch, phone.note_seconds) =
        std::tie(from.note, from.pitch, from.note_seconds);
  };
  for (Phone phone : sung) {
    const double end = phone.end;
    auto next = beats.upper_bound(std::min(phone.start + kShortestPiece, (phone.start + end) / 2));
    if (next == beats.begin()) ++next;
    if (!phone.is_rest()) take_note(phone, std::prev(next)->second);
    for (; is_nucleus(phone.symbol) && next != beats.end() && next->first < end - kShortestPiece; ++next) {
      phone.end = next->first;
      phones.push_back(phone);
      take_note(phone, next->second);
      phone.start = std::exchange(phone.end, end);
    }
    phones.push_back(phone);
  }
  // A consonant belongs to the vowel that follows it, and leads if that vowel opens a note.
  int last_note = -1;
  for (size_t i = 0; i < phones.size(); ++i) {
    if (!is_nucleus(phones[i].symbol)) continue;
    phones[i].slur = i > 0 && phones[i - 1].symbol == phones[i].symbol;
    for (size_t k = i; k-- > 0;) {
      if (phones[k].is_rest() || is_nucleus(phones[k].symbol) || phones[k].symbol == kClosure) break;
      take_note(phones[k], phones[i]);
      phones[k].leads = phones[i].note != last_note;
    }
    last_note = phones[i].note;
  }
  return phones;
}

double edited_share(const std::vector<Phone>& written, const std::vector<Phone>& sung, const Pairs& pairs) {
  const auto counts = [](const Phone& phone) { return !phone.is_rest() && !phone.slur; };
  const auto same = std::ranges::count_if(pairs, [&](const auto& pair) {
    return counts(sung[pair.second]) &&
           phoneme_distance(written[pair.first].symbol, sung[pair.second].symbol) < 0.21;
  });
  const auto all = std::max(std::ranges::count_if(written, counts), std::ranges::count_if(sung, counts));
  return 1 - static_cast<double>(same) / static_cast<double>(all);
}

}  // namespace

void Match::require_same_song() const {
  if (edited_share > kMostEditedShare)
    throw Error("{:.0f}% of the labelled phonemes differ from the lyrics", 100 * edited_share);
}

Match match_labels(const std::vector<Phone>& written, const std::vector<Label>& labels) {
  std::vector<Phone> sung = phones_of_labels(labels);
  std::map<std::string_view, std::string> spelled;  // labels rarely name their language
  for (const Phone& phone : written) spelled[without_language(phone.symbol)] = phone.symbol;
  for (Phone& phone : sung) {
    if (spelled.contains(phone.symbol)) phone.symbol = spelled[phone.symbol];
  }
  if (std::max(written.size(), sung.size()) > kMaxPhonemes) {
    throw Error("more than the limit of {} phonemes to match; split the song", kMaxPhonemes);
  }

  Match match;
  fit_line(anchors_of(written, sung, align(written, sung, [](const Phone&, const Phone&) { return 0.0; })),
           match);
  // Time only breaks ties, such as which of two equal vowels was dropped, so that rubato does no harm.
  const Pairs pairs = align(written, sung, [&](const Phone& note, const Phone& label) {
    return std::min(0.5, std::abs(match.offset + match.stretch * note.start - label.start));
  });
  const std::map<double, double> anchors = anchors_of(written, sung, pairs);
  fit_line(anchors, match);
  match.edited_share = edited_share(written, sung, pairs);

  std::map<double, Phone> beats;
  for (size_t i = 0; i < written.size(); ++i) {
    if (!is_on_beat(written, i)) continue;
    Phone& beat = beats[sung_time(anchors, match.stretch, written[i].start)] = written[i];
    beat.note_seconds *= match.stretch;
  }
  match.phones = put_on_notes(sung, beats);
  return match;
}

Match match_by_time(const Score& score, const std::vector<Label>& labels) {
  const std::vector<Phone> sung = phones_of_labels(labels);
  std::vector<double> vowels;
  for (const Phone& phone : sung) {
    if (is_nucleus(phone.symbol)) vowels.push_back(phone.start);
  }
  if (vowels.empty() || score.notes.empty()) throw Error("there is no labelled vowel, or no note");
  std::map<double, Phone> beats;
  for (int index = 0; index < std::ssize(score.notes); ++index) {
    const Note& note = score.notes[index];
    auto nearest = std::ranges::lower_bound(vowels, note.start);
    if (nearest == vowels.end() ||
        (nearest != vowels.begin() && note.start - nearest[-1] < *nearest - note.start))
      --nearest;
    const bool snaps =
        std::abs(*nearest - note.start) < std::min(kUnplacedSeconds, (note.end - note.start) / 2) &&
        !beats.contains(*nearest);
    beats[snaps ? *nearest : note.start] = {
        .note = index, .pitch = note.pitch, .note_seconds = note.end - note.start};
  }
  return {.phones = put_on_notes(sung, beats)};
}

}  // namespace kobushi
