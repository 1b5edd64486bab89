#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kobushi {

// The phonemes of kana (hiragana, katakana, half-width) or romaji; nothing if the lyric is neither.
// Punctuation and long marks are ignored, so the result may be empty.
std::optional<std::vector<std::string>> japanese_phonemes(std::string_view lyric);

}  // namespace kobushi
