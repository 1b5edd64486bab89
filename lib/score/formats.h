// The score formats besides MusicXML. `read.h` chooses among them, and settles what they return.
#pragma once

#include <string>
#include <string_view>

#include "score/score.h"

namespace kobushi {

// With lyric events, karaoke text or VOCALOID's text. Each channel of each track is a part.
Score parse_midi(std::string_view bytes, const std::string& part);

// UTAU's and OpenUtau's projects.
Score parse_ust(std::string_view text);
Score parse_ustx(const std::string& text, const std::string& part);

// DiffSinger's JSON.
Score parse_ds(std::string_view text);

// Sinsy's full-context labels, timed by the score or aligned to a recording.
Score parse_sinsy_labels(std::string_view text);

// Our table: start, end, pitch, lyric and phonemes. Rests and pitch curves have rows of their own.
Score parse_note_table(std::string_view text);
std::string note_table_text(const Score& score, const std::vector<std::vector<std::string>>& phonemes);

// Programs from Japan write Shift-JIS without saying so, and newer ones UTF-8.
std::string utf8_or_shift_jis(std::string_view bytes);

}  // namespace kobushi
