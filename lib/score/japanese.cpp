#include "score/japanese.h"

#include <algorithm>
#include <map>

#include "base/text.h"

namespace kobushi {
namespace {

using Phonemes = std::vector<std::string>;

bool is_among(char32_t letter, std::u32string_view letters) {
  return letters.find(letter) != std::u32string_view::npos;
}

char32_t translated(char32_t letter, std::u32string_view from, std::u32string_view to) {
  return is_among(letter, from) ? to[from.find(letter)] : letter;
}

// Lower-case ASCII and composed hiragana, with "-" for every long mark and " " for punctuation.
std::u32string normalised(std::string_view lyric) {
  std::u32string text;
  for (char32_t letter : code_points(lyric)) {
    if (letter >= U'！' && letter <= U'～') letter -= U'！' - U'!';
    if (letter >= U'A' && letter <= U'Z') letter += U'a' - U'A';
    if (letter >= U'ァ' && letter <= U'ヶ') letter -= U'ァ' - U'ぁ';
    if (letter >= U'ｦ' && letter <= U'ﾝ') {
      letter =
          U"をぁぃぅぇぉゃゅょっーあいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆ"
          U"よらりるれろわん"[letter - U'ｦ'];
    }
    letter = translated(letter, U"āīūēōâîûêôĀĪŪĒŌ", U"aiueoaiueoaiueo");
    if (!text.empty() && is_among(letter, U"\u3099゛ﾞ")) {
      text.back() = translated(text.back(), U"うかきくけこさしすせそたちつてとはひふへほ",
                               U"ゔがぎぐげござじずぜぞだぢづでどばびぶべぼ");
    } else if (!text.empty() && is_among(letter, U"\u309A゜ﾟ")) {
      text.back() = translated(text.back(), U"はひふへほ", U"ぱぴぷぺぽ");
    } else if (is_among(letter, U"ー−‐‑–—―─〜~_+-")) {
      text += U'-';
    } else {
      text +=
          is_among(letter, U" \t\r\n\u00A0\u3000\u200B\uFEFF.,;:!?\"'()‿’‘“”、。・…「」『』｡､･♪0123456789")
              ? U' '
              : letter;
    }
  }
  return text;
}

std::map<char32_t, Phonemes> make_kana() {
  std::map<char32_t, Phonemes> kana;
  const std::map<std::string, std::u32string_view> rows = {
      {"", U"あいうえお"},  {"k", U"かきくけこ"}, {"g", U"がぎぐげご"}, {"s", U"さしすせそ"},
      {"z", U"ざじずぜぞ"}, {"t", U"たちつてと"}, {"d", U"だぢづでど"}, {"n", U"なにぬねの"},
      {"h", U"はひふへほ"}, {"b", U"ばびぶべぼ"}, {"p", U"ぱぴぷぺぽ"}, {"m", U"まみむめも"},
      {"r", U"らりるれろ"}};
  for (const auto& [consonant, letters] : rows) {
    for (size_t i = 0; i < letters.size(); ++i) kana[letters[i]] = split(consonant + ' ' + "aiueo"[i]);
  }
  const std::map<char32_t, std::string_view> others = {
      {U'し', "sh i"}, {U'じ', "j i"}, {U'ち', "ch i"}, {U'つ', "ts u"}, {U'ぢ', "j i"},
      {U'づ', "z u"},  {U'ふ', "f u"}, {U'や', "y a"},  {U'ゆ', "y u"},  {U'よ', "y o"},
      {U'わ', "w a"},  {U'ゐ', "i"},   {U'ゑ', "e"},    {U'を', "o"},    {U'ん', "N"},
      {U'っ', "cl"},   {U'ゔ', "v u"}, {U'ゕ', "k a"},  {U'ゖ', "k e"}};
  for (const auto& [letter, phonemes] : others) kana[letter] = split(phonemes);
  return kana;
}

std::string palatalised(const std::string& consonant) {
  if (consonant == "s" || consonant == "z") return consonant == "s" ? "sh" : "j";
  return consonant.size() > 1 || consonant == "j" || consonant == "y" ? consonant : consonant + 'y';
}

// A small kana replaces the vowel of the mora before it: きゃ, ふぁ, うぃ. `mora` may be empty.
Phonemes with_small_kana(const Phonemes& mora, char32_t small) {
  const std::string vowel(1, static_cast<char>(translated(small, U"ぁぃぅぇぉゃゅょゎ", U"aiueoauoa")));
  const bool glide = is_among(small, U"ゃゅょ");
  if (mora.empty()) return glide ? Phonemes{"y", vowel} : Phonemes{vowel};
  if (mora.back() == vowel && !glide) return mora;
  const bool palatal = glide || (mora.back() == "i" && vowel == "e");
  if (mora.size() == 2 && (palatal || mora.back() == "u" || mora[0] == "t" || mora[0] == "d")) {
    const bool rounded = !palatal && (mora[0] == "k" || mora[0] == "g");
    return rounded ? Phonemes{mora[0], "w", vowel}
                   : Phonemes{palatal ? palatalised(mora[0]) : mora[0], vowel};
  }
  if (mora == Phonemes{"u"} || (mora == Phonemes{"i"} && palatal)) return {palatal ? "y" : "w", vowel};
  Phonemes longer = mora;
  if (glide) longer.emplace_back("y");
  longer.push_back(vowel);
  return longer;
}

bool is_vowel_letter(std::u32string_view text, size_t at) {
  return at < text.size() && is_among(text[at], U"aiueo");
}

// Takes one mora of Hepburn or Kunrei romaji off the front of `text`.
std::optional<Phonemes> take_romaji(std::u32string_view& text) {
  static const Phonemes onsets =
      split("sh ch ts ky gy ny hy by py my ry ly dy ty sy zy jy fy vy k g s z t d n h b p m r l w y f v j");
  static const std::map<std::string, std::string> respelled = {
      {"sy", "sh"}, {"zy", "j"}, {"jy", "j"}, {"ty", "ch"}, {"si", "sh"}, {"zi", "j"}, {"hu", "f"}};
  const std::string ahead(text.begin(), text.begin() + std::min<ptrdiff_t>(3, std::ssize(text)));
  const auto take = [&](size_t count, Phonemes mora) {
    text.remove_prefix(count);
    return mora;
  };
  if (is_vowel_letter(text, 0)) return take(1, {ahead.substr(0, 1)});
  for (const std::string& onset : onsets) {
    if (!ahead.starts_with(onset) || !is_vowel_letter(text, onset.size())) continue;
    const auto other = respelled.find(ahead.substr(0, 2));
    return take(onset.size() + 1,
                {other == respelled.end() ? onset : other->second, ahead.substr(onset.size(), 1)});
  }
  if (ahead[0] == 'n' || (ahead[0] == 'm' && (text.size() == 1 || is_among(text[1], U"bpm ")))) {
    return take(text == U"nn" ? 2 : 1, {"N"});
  }
  if (text.size() > 2 && is_among(text[0], U"kgsztdhbpfjc") && (text[1] == text[0] || ahead == "tch"))
    return take(1, {"cl"});
  return std::nullopt;
}

std::optional<Phonemes> take_mora(std::u32string_view& text) {
  static const std::map<char32_t, Phonemes> kana = make_kana();
  constexpr std::u32string_view kSmall = U"ぁぃぅぇぉゃゅょゎ";
  if (text[0] < 0x80) return take_romaji(text);
  Phonemes mora;
  if (!is_among(text[0], kSmall)) {
    if (!kana.contains(text[0])) return std::nullopt;
    mora = kana.at(text[0]);
    text.remove_prefix(1);
  }
  for (; !text.empty() && is_among(text[0], kSmall); text.remove_prefix(1))
    mora = with_small_kana(mora, text[0]);
  return mora;
}

}  // namespace

std::optional<Phonemes> japanese_phonemes(std::string_view lyric) {
  const std::u32string letters = normalised(lyric);
  Phonemes phonemes;
  for (std::u32string_view text = letters; !text.empty();) {
    if (text[0] == U' ' || text[0] == U'-') {
      // A long mark adds nothing: the vowel before fills the note anyway.
      text.remove_prefix(1);
      continue;
    }
    const std::optional<Phonemes> mora = take_mora(text);
    if (!mora) return std::nullopt;
    phonemes.insert(phonemes.end(), mora->begin(), mora->end());
  }
  return phonemes;
}

}  // namespace kobushi
