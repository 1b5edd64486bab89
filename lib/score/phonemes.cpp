#include "score/phonemes.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"

namespace kobushi {
namespace {

enum class Kind { kSilence, kVowel, kConsonant };

// For a vowel: how far back the tongue is, and how open the mouth. For a consonant: the place (0 at the lips,
// 1 at the glottis), and how open the passage (0 stop, 0.15 affricate, 0.3 fricative, 0.6 nasal, 0.8 liquid,
// 1 glide).
struct Sound {
  Kind kind;
  double place = 0;
  double opening = 0;
  bool voiced = false;
  bool palatal = false;
};

std::map<std::string, Sound, std::less<>> make_sounds() {
  std::map<std::string, Sound, std::less<>> sounds;
  const auto add = [&](std::string_view symbols, Sound sound) {
    for (const std::string& symbol : split(symbols)) sounds[symbol] = sound;
  };
  const auto vowel = [&](std::string_view voiced, std::string_view devoiced, double back, double open) {
    add(voiced, {.kind = Kind::kVowel, .place = back, .opening = open, .voiced = true});
    add(devoiced, {.kind = Kind::kVowel, .place = back, .opening = open});
  };
  const auto consonant = [&](std::string_view voiceless, std::string_view voiced, double place, double open) {
    add(voiceless, {.kind = Kind::kConsonant, .place = place, .opening = open});
    add(voiced, {.kind = Kind::kConsonant, .place = place, .opening = open, .voiced = true});
  };
  add("pau br", {.kind = Kind::kSilence});
  vowel("a aa ae ah ax", "A", 0.5, 1);
  vowel("i iy ih", "I", 0, 0);
  vowel("u uw uh", "U", 0.8, 0);
  vowel("e eh ey", "E", 0.1, 0.5);
  vowel("o ao ow", "O", 1, 0.5);
  vowel("N", "", 0.7, -0.6);
  consonant("p", "b", 0, 0);
  consonant("t", "d", 0.3, 0);
  consonant("k", "g", 0.8, 0);
  consonant("cl", "", 1, 0);
  consonant("ts", "dz", 0.3, 0.15);
  consonant("ch", "j jh", 0.5, 0.15);
  consonant("f", "", 0, 0.3);
  consonant("", "v", 0, 0.15);
  consonant("s th", "z dh", 0.3, 0.3);
  consonant("sh", "zh", 0.5, 0.3);
  consonant("h hh", "", 1, 0.3);
  consonant("", "m", 0, 0.6);
  consonant("", "n ng", 0.3, 0.6);
  consonant("", "r l", 0.3, 0.8);
  consonant("", "w", 0, 1);
  consonant("", "y", 0.6, 1);
  for (const std::string& plain : split("p b t d k g f v h m n r l")) {
    Sound sound = sounds[plain];
    sound.palatal = true;
    sounds[plain + 'y'] = sound;
  }
  return sounds;
}

// A symbol of another language is taken to sound like its first letter.
Sound sound_of(std::string_view symbol) {
  static const auto sounds = make_sounds();
  for (const std::string& spelling : {std::string(symbol), lower(symbol), lower(symbol.substr(0, 1))}) {
    if (const auto found = sounds.find(spelling); found != sounds.end()) return found->second;
  }
  return {.kind = Kind::kConsonant, .place = 0.6, .opening = 0.2};
}

}  // namespace

std::string standard_phoneme(std::string_view symbol) {
  std::string word = lower(symbol);
  word.erase(word.find_last_not_of("0123456789") + 1);
  if (word == "pau" || word == "sil" || word == "sp" || word == "rest") return std::string(kRest);
  return std::string(word == "br" || word == "ap" ? kBreath : symbol);
}

bool is_silence(std::string_view symbol) { return symbol == kRest || symbol == kBreath; }

bool is_nucleus(std::string_view symbol) { return sound_of(symbol).kind == Kind::kVowel; }

double phoneme_distance(std::string_view a, std::string_view b) {
  if (a == b) return 0;
  const Sound x = sound_of(a);
  const Sound y = sound_of(b);
  if (x.kind != y.kind) return x.kind == Kind::kSilence || y.kind == Kind::kSilence ? 4 : 2.5;
  return 0.05 + 0.4 * std::abs(x.place - y.place) + 0.6 * std::abs(x.opening - y.opening) +
         (x.voiced == y.voiced ? 0 : 0.15) + (x.palatal == y.palatal ? 0 : 0.1);
}

size_t nearest_phoneme(std::string_view symbol, const std::vector<std::string>& inventory) {
  const auto distance = [&](const std::string& known) { return phoneme_distance(symbol, known); };
  return std::ranges::min_element(inventory, {}, distance) - inventory.begin();
}

}  // namespace kobushi
