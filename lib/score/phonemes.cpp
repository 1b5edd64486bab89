#include "score/phonemes.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"

namespace kobushi {
namespace {

using Kind = Sound::Kind;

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
  vowel("a @ ə ɑ ɐ æ ʌ ä á à â", "A", 0.5, 1);
  vowel("i ɪ ɨ í", "I", 0, 0);
  vowel("u ʊ ɯ ü ú", "U", 0.8, 0);
  vowel("e ɛ ɜ é è ê", "E", 0.1, 0.5);
  vowel("o ɔ ɒ ø œ ö ó ô", "O", 1, 0.5);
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

// "symbol=sounds", where they differ.
std::map<std::string, std::vector<std::string>, std::less<>> make_spellings() {
  const std::map<std::string, std::string_view> languages = {
      {"en/",
       "aa=a,ae=a,ah=a,ax=a,ao=o,aw=a u,ay=a i,eh=e,er=a,ey=e i,ih=i,iy=i,ow=o u,oy=o "
       "i,uh=u,uw=u,hh=h,jh=j,th=s,dh=z,ng=N,dx=r"},
      {"zh/",
       "zh=j,q=ch,x=sh,c=ts,r=zh,ai=a i,an=a N,ang=a N,ao=a o,e=a,ei=e i,en=e N,eng=a N,er=a,ia=y a,ian=y e "
       "N,iang=y a N,iao=y a o,"
       "ie=y e,in=i N,ing=i N,iong=y o N,iu=y o u,ong=o N,ou=o u,ua=w a,uai=w a i,uan=w a N,uang=w a N,ui=w "
       "e i,un=w e N,uo=w o,"
       "v=y u,van=y e N,ve=y e,vn=y u N,i0=u,ir=u,E=e,En=e N"}};
  std::map<std::string, std::vector<std::string>, std::less<>> spellings;
  for (const auto& [prefix, list] : languages) {
    for (const std::string& entry : split(list, ","))
      spellings[prefix + split(entry, "=")[0]] = split(split(entry, "=")[1]);
  }
  return spellings;
}

}  // namespace

std::vector<std::string> simple_sounds(std::string_view symbol) {
  static const auto spellings = make_spellings();
  const auto found = spellings.find(symbol);
  return found == spellings.end() ? std::vector{std::string(without_language(symbol))} : found->second;
}

Sound sound_of(std::string_view symbol) {
  static const auto sounds = make_sounds();
  const std::vector<std::string> parts = simple_sounds(symbol);
  const std::string& main = parts[parts.size() > 1 && (parts[0] == "y" || parts[0] == "w") ? 1 : 0];
  if (symbol == "en/ng") return sounds.at("ng");  // it can be sung as N, but is no syllable
  if (symbol == "van" || symbol == "ve" || symbol == "vn") return sounds.at("u");
  for (const std::string& spelling : {main, lower(main), lower(main.substr(0, 1)), main.substr(0, 2)}) {
    if (const auto found = sounds.find(spelling); found != sounds.end()) return found->second;
  }
  return {.kind = Kind::kConsonant, .place = 0.6, .opening = 0.2};
}

std::string_view without_language(std::string_view symbol) {
  return symbol.size() > 3 && symbol[2] == '/' ? symbol.substr(3) : symbol;
}

void mark_language(std::vector<std::string>& symbols) {
  const auto kinds_among = [&](std::string_view telling) {
    return std::ranges::count_if(
        split(telling), [&](const std::string& sign) { return std::ranges::count(symbols, sign) > 0; });
  };
  if (std::ranges::any_of(symbols,
                          [](const std::string& symbol) { return without_language(symbol) != symbol; }))
    return;
  const std::string prefix = kinds_among("ang eng ong iang iao ian uan uang ing uo i0 ir") >= 2 ? "zh/"
                             : kinds_among("ae ah eh ih iy uw ey ow ay hh dh") >= 3             ? "en/"
                                                                                                : "";
  for (std::string& symbol : symbols) symbol.insert(0, is_silence(symbol) ? "" : prefix);
}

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
  return (without_language(a) == without_language(b) ? 0.01 : 0.05) + 0.4 * std::abs(x.place - y.place) +
         0.6 * std::abs(x.opening - y.opening) + (x.voiced == y.voiced ? 0 : 0.15) +
         (x.palatal == y.palatal ? 0 : 0.1);
}

size_t nearest_phoneme(std::string_view symbol, const std::vector<std::string>& inventory) {
  const auto distance = [&](const std::string& known) { return phoneme_distance(symbol, known); };
  return std::ranges::min_element(inventory, {}, distance) - inventory.begin();
}

}  // namespace kobushi
