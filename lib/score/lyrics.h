#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kobushi {

// Stands for "go on with the vowel before" among the phonemes of a lyric.
constexpr std::string_view kHold = "-";

// The phonemes of kana (hiragana, katakana, half-width) or romaji; nothing if the lyric is neither.
// Punctuation is ignored, so the result may be empty.
std::optional<std::vector<std::string>> lyric_phonemes(std::string_view lyric);

}  // namespace kobushi
