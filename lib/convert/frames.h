// Frame tracks as arrays and tables. Neither holds a recipe, so one must be given to read them back.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/output.h"
#include "stream/reader.h"

namespace kobushi {

// An empty string selects everything.
struct Selection {
  std::string key;
  std::string track;
};

// Calls `read` at the utterance with this key, or for an empty key at the only one. Throws unless there is
// just one.
void for_the_utterance(StreamReader& reader, const std::string& key,
                       const std::function<void(const Header&)>& read);

// One track of one utterance; by default the first track.
void write_npy(StreamReader& reader, const Selection& selection, Output& output);

// Under a header, a row for each frame: key, time in seconds, and the values of the tracks.
void write_frame_table(StreamReader& reader, const Selection& selection, Output& output);

// The utterances in such a table. The key and time columns may be absent; then the key is `key`.
std::vector<Utterance> parse_frame_table(std::string_view text, const std::string& key, const Recipe& recipe);

// Adds an .npy array to `utterance` as a track. A Mel array may also be bands x frames.
void add_npy_track(std::string_view bytes, const std::string& name, const Recipe& recipe,
                   Utterance& utterance);

}  // namespace kobushi
