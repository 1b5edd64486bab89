#pragma once

#include <string>
#include <string_view>

#include "score/score.h"

namespace kobushi {

constexpr std::string_view kMuseScoreAdvice =
    "is a MuseScore project; in MuseScore choose File > Export > MusicXML";

// The melody of one part: its voice with the most lyrics, and the top note of each chord.
// `part` is a name, an id or a number from 1; when it is empty, the first part that has lyrics is taken.
Score parse_musicxml(std::string_view xml, const std::string& part);

// The MusicXML inside a compressed .mxl file.
std::string unpack_mxl(std::string_view archive);

}  // namespace kobushi
