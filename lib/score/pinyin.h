#pragma once

#include <optional>
#include <string>
#include <vector>

namespace kobushi {

// One syllable of pinyin, with or without its tone, as Opencpop's initial and final under "zh/"; nothing if
// it is none.
std::optional<std::vector<std::string>> pinyin_phonemes(const std::string& syllable);

}  // namespace kobushi
