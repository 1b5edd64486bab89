#include "stream/utterance.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/json.h"
#include "base/numeric.h"
#include "base/text.h"
#include "stream/timbre.h"

namespace kobushi {
namespace {

KOBUSHI_VECTORISED bool all_finite(const std::vector<float>& values) {
  int bad = 0;
  for (const float value : values) bad |= std::isfinite(value) ? 0 : 1;
  return bad == 0;
}

}  // namespace

Ticks checked_time(Ticks time) {
  if (time < 0 || time > kMaxTicks) throw Error("a time is negative, or past the limit of 100 days");
  return time;
}

std::optional<size_t> Header::find(std::string_view track) const {
  const auto found = std::ranges::find(tracks, track, &Track::name);
  return found == tracks.end() ? std::nullopt : std::optional<size_t>(found - tracks.begin());
}

std::optional<size_t> Header::find_labels(std::string_view track) const {
  const auto found = std::ranges::find(label_tracks, track);
  return found == label_tracks.end() ? std::nullopt : std::optional<size_t>(found - label_tracks.begin());
}

size_t Header::require(std::string_view track) const {
  if (const auto index = find(track)) return *index;
  std::vector<std::string> names;
  for (const Track& present : tracks) names.push_back(present.name);
  throw Error("utterance '{}' has no {} track (it has {})", key, track,
              names.empty() ? "none" : join(names, ", "));
}

void Header::validate() const {
  if (tracks.size() + label_tracks.size() > kMaxTracks)
    throw Error("more tracks than the limit of {}", kMaxTracks);
  std::set<std::string> names(label_tracks.begin(), label_tracks.end());
  for (const Track& track : tracks) {
    names.insert(track.name);
    const bool scalar = track.name == "f0" || track.name == "voicing" || track.name == "mel_f0";
    if (track.width < 1 || track.width > kMaxTrackWidth || (scalar && track.width != 1) ||
        (track.name == "timbre" && track.width != kTimbreColumns) ||
        (track.name == "mel" && track.width != track.recipe.bands) ||
        (!track.columns.empty() && std::ssize(track.columns) != track.width)) {
      throw Error("track '{}' cannot have {} values a frame", track.name, track.width);
    }
    const Recipe& clock = tracks.front().recipe;
    if (track.recipe.rate != clock.rate || track.recipe.hop != clock.hop ||
        track.recipe.padding != clock.padding) {
      throw Error("tracks '{}' and '{}' have different frame times", tracks.front().name, track.name);
    }
  }
  if (names.size() != tracks.size() + label_tracks.size()) throw Error("two tracks have the same name");
}

void to_json(Json& json, const Header& header) {
  json = {{"key", header.key}, {"tracks", Json::array()}, {"label_tracks", header.label_tracks}};
  for (const Track& track : header.tracks) {
    json["tracks"].push_back({{"name", track.name}, {"width", track.width}, {"recipe", track.recipe}});
    if (!track.columns.empty()) json["tracks"].back()["columns"] = track.columns;
    if (!track.space.empty()) json["tracks"].back()["space"] = track.space;
  }
}

void from_json(const Json& json, Header& header) {
  header = {.key = json.at("key"), .label_tracks = json.at("label_tracks")};
  for (const Json& track : json.at("tracks")) {
    header.tracks.push_back({.name = track.at("name"),
                             .width = track.at("width"),
                             .recipe = track.at("recipe"),
                             .columns = track.value("columns", std::vector<std::string>()),
                             .space = track.value("space", "")});
  }
  header.validate();
}

Header voice_header(std::string key, const Recipe& recipe, const std::vector<std::string>& names) {
  Header header{.key = std::move(key)};
  for (const std::string& name : names) {
    header.tracks.push_back({.name = name, .width = name == "mel" ? recipe.bands : 1, .recipe = recipe});
  }
  return header;
}

void Chunk::validate(const Header& header) const {
  for (size_t i = 0; i < tracks.size(); ++i) {
    if (!all_finite(tracks[i])) throw Error("the {} track holds NaN or infinity", header.tracks[i].name);
  }
  for (const std::vector<Label>& track : labels) {
    for (const Label& label : track) {
      if (checked_time(label.end) < checked_time(label.start))
        throw Error("label '{}' ends before it starts", label.text);
    }
  }
}

void Chunk::append(const Chunk& later) {
  frames += later.frames;
  for (size_t i = 0; i < later.tracks.size(); ++i) {
    tracks[i].insert(tracks[i].end(), later.tracks[i].begin(), later.tracks[i].end());
  }
  for (size_t i = 0; i < later.labels.size(); ++i) {
    labels[i].insert(labels[i].end(), later.labels[i].begin(), later.labels[i].end());
  }
}

}  // namespace kobushi
