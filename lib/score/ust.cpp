#include <utility>

#include "base/text.h"
#include "score/formats.h"
#include "score/ini.h"
#include "score/tempo.h"
#include "score/utau.h"

namespace kobushi {
namespace {

std::vector<UtauNote::Point> pitch_points(const IniSection& section) {
  std::vector<double> first = section.numbers("pbs");
  if (first.empty()) return {};
  const std::vector<double> widths = section.numbers("pbw");
  std::vector<double> heights = section.numbers("pby");
  std::vector<std::string> shapes = split(replace_all(section.text("pbm"), ",", " , "), ",");
  first.resize(2);
  heights.resize(widths.size());
  shapes.resize(widths.size());
  std::vector<UtauNote::Point> points = {{.ms = first[0], .tenths = first[1]}};
  for (size_t i = 0; i < widths.size(); ++i) {
    using enum UtauNote::Shape;
    const std::string_view shape = trim(shapes[i]);
    points.back().to_next = shape == "s" ? kLine : shape == "r" ? kEaseOut : shape == "j" ? kEaseIn : kBoth;
    points.push_back({.ms = points.back().ms + widths[i], .tenths = heights[i]});
  }
  return points;
}

// The older way to draw: cents every five ticks, from PBStart ms after the note's start.
Curve sampled_bend(const IniSection& section, const Note& note, double seconds_per_tick) {
  Curve curve{.is_bend = true};
  double seconds = note.start + parse_number(section.text("pbstart")).value_or(0) / 1000;
  for (const char* key : {"pitchbend", "pitches", "piches"}) {
    for (const double cents : section.numbers(key))
      curve.points.push_back({std::exchange(seconds, seconds + 5 * seconds_per_tick), cents / 100});
  }
  return curve;
}

}  // namespace

Score parse_ust(std::string_view text) {
  Score score;
  TempoMap tempo;
  double last_onset = 0;  // in quarters
  double next_onset = 0;
  for (const IniSection& section : parse_ini(text)) {
    const bool is_note = section.values.contains("length") && section.name != "#DELETE";
    const double onset = is_note && section.values.contains("delta")
                             ? last_onset + section.number("delta") / kUtauTicksPerQuarter
                             : next_onset;
    // Some programs write nonsense for the project's tempo, and the real one on the first note.
    if (const auto bpm = parse_number(section.text("tempo")); bpm && *bpm > 0 && *bpm <= 1000)
      tempo.set(onset, *bpm);
    if (!is_note) continue;
    last_onset = onset;
    next_onset = onset + section.number(section.values.contains("duration") ? "duration" : "length") /
                             kUtauTicksPerQuarter;
    std::vector<double> vibrato = section.numbers("vbr");
    vibrato.resize(7);
    const UtauNote written{
        .note = {.start = tempo.seconds(onset),
                 .end = tempo.seconds(next_onset),
                 .pitch = section.number("notenum"),
                 .lyric = section.text("lyric"),
                 .place = "note " + section.name},
        .points = pitch_points(section),
        .vibrato = {vibrato[0], vibrato[1], vibrato[2], vibrato[3], vibrato[4], vibrato[5], vibrato[6]}};
    add_utau_note(written, score);
    if (written.points.empty() && written.vibrato.length == 0) {
      score.curves.push_back(sampled_bend(
          section, written.note, tempo.seconds(onset + 1 / kUtauTicksPerQuarter) - written.note.start));
    }
  }
  return score;
}

}  // namespace kobushi
