#pragma once

#include <optional>
#include <string>
#include <vector>

namespace kobushi {

// A lower-case word's ARPAbet phonemes under "en/", from CMUdict. Letters that songs drop are put back, as in
// "singin'" and "heav'n", and a known word may have an ending that the dictionary lacks.
std::optional<std::vector<std::string>> english_phonemes(const std::string& word);

// By the commonest rules of spelling, for names and made-up words; nothing unless the word is all letters.
std::optional<std::vector<std::string>> guess_english_phonemes(const std::string& word);

}  // namespace kobushi
