// What is known about phoneme symbols. Plain ones are Sinsy's Japanese set or a corpus's own; those of
// ARPAbet and pinyin have "en/" and "zh/" in front, as in DiffSinger.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace kobushi {

constexpr std::string_view kRest = "pau";
constexpr std::string_view kBreath = "br";
constexpr std::string_view kClosure = "cl";  // the silent half of a doubled consonant

// For a vowel: how far back the tongue is, and how open the mouth. For a consonant: the place (0 at the lips,
// 1 at the glottis), and how open the passage (0 stop, 0.15 affricate, 0.3 fricative, 0.6 nasal, 0.8 liquid,
// 1 glide).
struct Sound {
  enum class Kind { kSilence, kVowel, kConsonant };

  Kind kind = Kind::kSilence;
  double place = 0;
  double opening = 0;
  bool voiced = false;
  bool palatal = false;
};

// A diphthong sounds like its main vowel, and an unknown symbol like its first letter.
Sound sound_of(std::string_view symbol);

// One spelling for the many that corpora use for silence and breath; other symbols stay as they are.
std::string standard_phoneme(std::string_view symbol);
std::string_view without_language(std::string_view symbol);
// If the symbols are plainly pinyin's or ARPAbet's, puts the language in front of each: "v" and "ao" are in
// both.
void mark_language(std::vector<std::string>& symbols);

bool is_silence(std::string_view symbol);
// Whether a note can be held on it: a vowel, or the moraic nasal N.
bool is_nucleus(std::string_view symbol);

// 0 for the same symbol, up to about 1 between two vowels or two consonants, 2 and more across those classes.
double phoneme_distance(std::string_view a, std::string_view b);

// The index of `symbol` in `inventory`, or of the phoneme that sounds most like it.
size_t nearest_phoneme(std::string_view symbol, const std::vector<std::string>& inventory);

// The simple sounds that a phoneme is made of, as "y a N" for "zh/iang". The first vowel is the one to hold.
std::vector<std::string> simple_sounds(std::string_view symbol);

}  // namespace kobushi
