#include "ornament/improvise.h"

#include <algorithm>
#include <numbers>

namespace kobushi {
namespace {

constexpr double kLowestFalsetto = 61;
// A glide from or to a neighbouring note keeps this far from the change, so that it takes the change's place.
constexpr double kClearance = 0.025;

struct Lengths {
  double median;
  double mean;
};

// Yamamoto, Nam and Terasawa 2022, and their appendix.
Lengths lengths_of(const std::string& technique) {
  static const std::map<std::string, Lengths> table = {
      {"scooping", {0.23, 0.24}}, {"vibrato", {0.45, 0.55}},   {"bend", {0.19, 0.20}},
      {"drop", {0.21, 0.24}},     {"breathy", {0.63, 0.90}},   {"hiccup", {0.14, 0.15}},
      {"rasp", {0.35, 0.69}},     {"vocal fry", {0.17, 0.18}}, {"falsetto", {0.76, 1.22}}};
  return table.at(technique);
}

class Improviser {
 public:
  Improviser(const VoiceFrames& frames, const std::vector<std::string>& classes, Random& random)
      : frames_(frames), classes_(classes), random_(random) {}

  // `rise` is the interval from the note before and `fall` that down to the next; 0 where the voice stops
  // between.
  void decorate(const SungNote& note, double rise, double fall) {
    double from = seconds_at(note.first);
    double to = seconds_at(note.end);
    if (const double length = draw("vocal fry", rise == 0 ? 0.07 : 0.01, (to - from) * 0.7);
        length > 0 && from >= timbre_end_) {
      add("vocal fry", from, from + length, {{"strength", random_.between(0.6, 2)}});
      timbre_end_ = from += length;
    } else if (const double scoop = draw("scooping", rise < -1 ? 0.08 : 0.27, (to - from) * 0.9); scoop > 0) {
      from += rise != 0 ? kClearance : 0;
      add("scooping", from, from + scoop, glide(rise));
      from += scoop;
    }
    if (const double drop = draw("drop", fall < -1 ? 0.03 : 0.18, (to - from) * 0.85); drop > 0) {
      to -= fall != 0 ? kClearance : 0;
      add("drop", to - drop, to, glide(fall));
      to -= drop;
    } else if (const double yelp = draw("hiccup", 0.08, (to - from) * 0.8); yelp > 0) {
      add("hiccup", to - yelp, to,
          {{"depth", random_.between(400, 1000)}, {"curve", random_.between(0.8, 2)}});
      to -= yelp;
    }
    decorate_middle(from, to);
  }

  // A change of timbre covers whole notes from `first` on, through short consonants.
  void colour(const std::vector<SungNote>& notes, size_t first) {
    const double from = std::max(seconds_at(notes[first].first), timbre_end_);
    if (from > seconds_at(notes[first].first)) return;
    for (const auto& [name, chance] :
         {std::pair("falsetto", notes[first].pitch >= kLowestFalsetto ? 0.12 : 0),
          {"breathy", 0.1},
          {"rasp", 0.03}}) {
      const double length = draw(name, chance, 8);
      if (length == 0) continue;
      size_t last = first;
      while (last + 1 < notes.size() && seconds_at(notes[last].end) < from + length &&
             seconds_at(notes[last + 1].first) < seconds_at(notes[last].end) + 0.15)
        ++last;
      const double to = std::min(seconds_at(notes[last].end), from + 1.5 * length);
      if (to - from < 0.15) return;
      add(name, from, timbre_end_ = to,
          {{"strength", random_.between(0.5, 1.5)}, {"softness", random_.between(0, 1.3)}});
      return;
    }
  }

  std::vector<Event> events() && { return std::move(events_); }

 private:
  double seconds_at(int64_t frame) const {
    return std::max(0.0,
                    frames_.clock.frame_seconds(frames_.first + frame) - 0.5 / frames_.clock.frame_rate());
  }

  // The length of a technique that happens by `chance`; 0 if it does not, or `room` is too little for it.
  double draw(const std::string& name, double chance, double room) {
    if (std::ranges::count(classes_, name) == 0 || !random_.chance(chance)) return 0;
    const auto [median, mean] = lengths_of(name);
    const double normal = std::sqrt(-2 * std::log(random_.between(1e-3, 1))) *
                          std::cos(random_.between(0, 2 * std::numbers::pi));
    const double shortest = name == "vibrato" ? 0.36 : std::min(0.55 * median, 0.2);
    const double length =
        std::max(shortest, median * std::exp(normal * std::sqrt(2 * std::log(mean / median))));
    return room < shortest ? 0 : std::min(length, room);
  }

  // Mostly all the way from or to a lower neighbour, where there is one.
  std::map<std::string, double> glide(double interval) {
    const bool joins = interval > 0.9 && interval < 12 && random_.chance(0.7);
    return {{"depth", joins ? 100 * interval : 110 * std::exp2(random_.between(0, 2.3))},
            {"curve", random_.between(0.7, 1.7)}};
  }

  void decorate_middle(double from, double to) {
    // A turn most often opens or closes a note, right beside the change.
    if (const double length = draw("bend", 0.15, (to - from) * 0.9); length > 0) {
      const bool closes = random_.chance(0.6);
      add_bend(closes ? to - length : from, length);
      (closes ? to : from) += closes ? -length : length;
    }
    if (double length = draw("vibrato", 0.55, to - from); length > 0) {
      if (to - from > 1 && random_.chance(0.4))
        length = (to - from) * random_.between(0.7, 1);  // a long note shaken throughout
      add("vibrato", to - length, to,
          {{"rate", random_.between(4.3, 7.5)},
           {"extent", 30 * std::exp2(random_.between(0, 2.3))},
           {"wander", random_.between(0, 0.35)}});
      to -= length;
    }
    if (const double length = draw("bend", 0.12, to - from - 0.06); length > 0) {
      add_bend(random_.between(from + 0.03, to - 0.03 - length), length);
    }
  }

  void add_bend(double onset, double length) {
    add("bend", onset, onset + length,
        {{"depth", random_.between(90, 280) * (random_.chance(0.7) ? 1 : -1)},
         {"curve", random_.between(0.5, 1.2)}});
  }

  void add(const std::string& name, double onset, double offset, std::map<std::string, double> values) {
    events_.push_back({.onset = onset, .offset = offset, .label = name, .values = std::move(values)});
  }

  const VoiceFrames& frames_;
  const std::vector<std::string>& classes_;
  Random& random_;
  std::vector<Event> events_;
  double timbre_end_ = 0;
};

}  // namespace

std::vector<Event> improvise(const std::vector<SungNote>& notes, const VoiceFrames& frames,
                             const std::vector<std::string>& classes, Random& random) {
  Improviser improviser(frames, classes, random);
  for (size_t i = 0; i < notes.size(); ++i) {
    const bool joined_before = i > 0 && notes[i - 1].end == notes[i].first;
    const bool joined_after = i + 1 < notes.size() && notes[i + 1].first == notes[i].end;
    improviser.colour(notes, i);
    improviser.decorate(notes[i], joined_before ? notes[i].pitch - notes[i - 1].pitch : 0,
                        joined_after ? notes[i].pitch - notes[i + 1].pitch : 0);
  }
  std::vector<Event> events = std::move(improviser).events();
  std::ranges::stable_sort(events, {}, &Event::onset);
  return events;
}

}  // namespace kobushi
