#include "score/pinyin.h"

#include <algorithm>

#include "base/text.h"

namespace kobushi {

std::optional<std::vector<std::string>> pinyin_phonemes(const std::string& syllable) {
  constexpr std::u32string_view kMarked = U"āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜü";
  constexpr std::string_view kPlain = "aaaaeeeeiiiioooouuuuvvvvv";
  std::string text;
  for (const char32_t letter : code_points(replace_all(lower(syllable), "u:", "v"))) {
    text += kMarked.find(letter) != std::u32string_view::npos ? kPlain[kMarked.find(letter)]
            : letter < 0x80                                   ? static_cast<char>(letter)
                                                              : '?';
  }
  text.erase(text.find_last_not_of("012345") + 1);

  static const std::vector<std::string> initials = split("zh ch sh b p m f d t n l g k h j q x r z c s y w");
  static const std::vector<std::string> finals = split(
      "a ai an ang ao e ei en eng er i ia ian iang iao ie in ing iong iu o ong ou u ua uai uan uang ui un uo "
      "v van ve vn");
  const auto found =
      std::ranges::find_if(initials, [&](const std::string& each) { return text.starts_with(each); });
  const std::string initial = found == initials.end() ? "" : *found;
  std::string final = text.substr(initial.size());
  const bool palatal = initial == "j" || initial == "q" || initial == "x";
  if (final.starts_with('u') && (palatal || initial == "y" || final == "ue"))
    final[0] = 'v';  // the dots of ü are left out there
  if (std::ranges::count(finals, final) == 0 || (final == "er" && !initial.empty())) return std::nullopt;
  if (palatal ? final.find_first_of("iv") != 0 : initial.empty() && final.find_first_of("aeo") != 0)
    return std::nullopt;
  return initial.empty() ? std::vector{"zh/" + final} : std::vector{"zh/" + initial, "zh/" + final};
}

}  // namespace kobushi
