// What a stream carries. The bytes are specified in kobushi-stream(5).
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/ticks.h"
#include "stream/recipe.h"

namespace kobushi {

constexpr uint32_t kStreamVersion = 1;
constexpr size_t kMaxRecordBytes = 16 << 20;
constexpr size_t kMaxTracks = 64;
constexpr int kMaxTrackWidth = 8192;

// Throws unless `time` is from 0 to the limit.
Ticks checked_time(Ticks time);

struct Label {
  Ticks start = 0;
  Ticks end = 0;
  std::string text;

  auto operator<=>(const Label&) const = default;
};

struct Track {
  std::string name;
  int width = 1;  // values per frame
  Recipe recipe;
  std::vector<std::string> columns;  // a name for each value, where they have names
  std::string space;                 // of a latent track: tells the model that made it from any other

  bool operator==(const Track&) const = default;
};

// The frame tracks of an utterance share one clock: rate, hop and padding.
struct Header {
  std::string key;
  std::vector<Track> tracks;
  std::vector<std::string> label_tracks;

  bool operator==(const Header&) const = default;

  std::optional<size_t> find(std::string_view track) const;
  std::optional<size_t> find_labels(std::string_view track) const;
  // Throws, listing the tracks that there are.
  size_t require(std::string_view track) const;
  void validate() const;
};

void to_json(nlohmann::json& json, const Header& header);
void from_json(const nlohmann::json& json, Header& header);

// A header with the tracks of a voice, of those in `names`: mel, f0 and voicing.
Header voice_header(std::string key, const Recipe& recipe, const std::vector<std::string>& names);

// A stretch of an utterance: the same frames of every frame track, and any labels.
struct Chunk {
  int64_t frames = 0;
  std::vector<std::vector<float>> tracks;  // each [frames, width], in the header's order
  std::vector<std::vector<Label>> labels;  // in the header's order

  Chunk() = default;
  explicit Chunk(const Header& header) : tracks(header.tracks.size()), labels(header.label_tracks.size()) {}

  void append(const Chunk& later);
  // Throws for a value that is not finite, or a label whose times are impossible.
  void validate(const Header& header) const;
};

using ChunkSink = std::function<void(const Chunk&)>;

// A whole utterance in memory.
struct Utterance {
  Header header;
  Chunk body;
  Ticks duration = 0;

  std::span<const float> track(std::string_view name) const { return body.tracks[header.require(name)]; }
};

}  // namespace kobushi
