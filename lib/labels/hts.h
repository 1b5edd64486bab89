#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "stream/utterance.h"

namespace kobushi {

// Phoneme labels, a line "start end phoneme" each, in order. Times are in units of 100 ns, or in seconds if
// all are too small for that. Of a full-context label only the phoneme is kept.
std::vector<Label> parse_phoneme_labels(std::string_view text);
std::vector<Label> read_phoneme_labels(const std::string& path);
std::string phoneme_label_text(const std::vector<Label>& labels);

}  // namespace kobushi
