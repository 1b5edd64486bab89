// A stream as text that holds all of it: a JSON object on each line.
#pragma once

#include <string_view>

#include "base/output.h"
#include "stream/reader.h"
#include "stream/writer.h"

namespace kobushi {

// For each utterance {"utterance": header}, then {"label": track, "start", "end", "text"} and
// {"frame": {track: [values]}} lines, then {"duration": ticks}.
void write_json_lines(StreamReader& reader, Output& output);
void read_json_lines(std::string_view text, StreamWriter& writer);

}  // namespace kobushi
