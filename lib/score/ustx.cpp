#include <algorithm>

#include "base/error.h"
#include "base/yaml.h"
#include "score/formats.h"
#include "score/tempo.h"
#include "score/utau.h"

namespace kobushi {
namespace {

// Scalars arrive as text, so that a lyric such as "no" or "1" stays as it was typed.
double number(const Json& parent, const char* key, double absent = 0) {
  return parent.contains(key) && !parent[key].is_null() ? yaml_number(parent[key]) : absent;
}

Json list(const Json& parent, const char* key) {
  return parent.contains(key) && parent[key].is_array() ? parent[key] : Json::array();
}

std::string text_in(const Json& parent, const char* key) {
  return parent.contains(key) && parent[key].is_string() ? parent[key].get<std::string>() : "";
}

void read_pitch(const Json& note, UtauNote& written) {
  const Json pitch = note.value("pitch", Json());
  written.snaps = text_in(pitch, "snap_first") != "false";
  for (const Json& point : list(pitch, "data")) {
    using enum UtauNote::Shape;
    const std::string shape = text_in(point, "shape");
    written.points.push_back({number(point, "x"), number(point, "y"),
                              shape == "l"   ? kLine
                              : shape == "i" ? kEaseIn
                              : shape == "o" ? kEaseOut
                                             : kBoth});
  }
  const Json vibrato = note.value("vibrato", Json());
  written.vibrato = {number(vibrato, "length"), number(vibrato, "period"), number(vibrato, "depth"),
                     number(vibrato, "in"),     number(vibrato, "out"),    number(vibrato, "shift"),
                     number(vibrato, "drift")};
}

}  // namespace

Score parse_ustx(const std::string& text, const std::string& part) {
  const Json project = parse_yaml(text);
  const double resolution = number(project, "resolution", kUtauTicksPerQuarter);
  TempoMap tempo;
  tempo.set(0, list(project, "tempos").empty() ? number(project, "bpm", kDefaultTempo)
                                               : number(project["tempos"][0], "bpm"));
  for (const Json& change : list(project, "tempos"))
    tempo.set(number(change, "position") / resolution, number(change, "bpm"));

  std::vector<PartSummary> tracks;
  for (const Json& track : list(project, "tracks")) tracks.push_back({.name = text_in(track, "track_name")});
  if (tracks.empty()) tracks.emplace_back();
  const Json parts = list(project, "voice_parts");
  for (const Json& each : parts) {
    const double track = number(each, "track_no");
    if (track < 0 || track >= static_cast<double>(tracks.size()))
      throw Error("a part is on track {}, which is not there", track);
    if (!list(each, "notes").empty()) tracks[static_cast<size_t>(track)].has_notes = true;
  }
  const auto chosen = static_cast<double>(choose_part(tracks, part));

  Score score;
  for (const Json& each : parts) {
    if (number(each, "track_no") != chosen) continue;
    const auto seconds = [&](double ticks) {
      return tempo.seconds((number(each, "position") + ticks) / resolution);
    };
    for (const Json& note : list(each, "notes")) {
      const double position = number(note, "position");
      UtauNote written{.note = {.start = seconds(position),
                                .end = seconds(position + number(note, "duration")),
                                .pitch = number(note, "tone", -1) + number(note, "tuning") / 100,
                                .lyric = text_in(note, "lyric"),
                                .place = std::format("note {}", score.notes.size() + 1)}};
      read_pitch(note, written);
      add_utau_note(std::move(written), score);
    }
    for (const Json& curve : list(each, "curves")) {
      if (text_in(curve, "abbr") != "pitd") continue;
      const Json ticks = list(curve, "xs");
      const Json cents = list(curve, "ys");
      Curve& bend = score.curves.emplace_back(Curve{.is_bend = true});
      for (size_t i = 0; i < std::min(ticks.size(), cents.size()); ++i)
        bend.points.push_back({seconds(yaml_number(ticks[i])), yaml_number(cents[i]) / 100});
    }
  }
  return score;
}

}  // namespace kobushi
