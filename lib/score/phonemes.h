// What is known about phoneme symbols. They follow Sinsy's Japanese set, with some of ARPAbet and pinyin.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kobushi {

constexpr std::string_view kRest = "pau";
constexpr std::string_view kBreath = "br";
constexpr std::string_view kClosure = "cl";  // the silent half of a doubled consonant

// One spelling for the many that corpora use for silence and breath; other symbols stay as they are.
std::string standard_phoneme(std::string_view symbol);

bool is_silence(std::string_view symbol);
// Whether a note can be held on it: a vowel, or the moraic nasal N.
bool is_nucleus(std::string_view symbol);

// 0 for the same symbol, up to about 1 between two vowels or two consonants, 2 and more across those classes.
double phoneme_distance(std::string_view a, std::string_view b);

// The index of `symbol` in `inventory`, or of the phoneme that sounds most like it.
size_t nearest_phoneme(std::string_view symbol, const std::vector<std::string>& inventory);

}  // namespace kobushi
