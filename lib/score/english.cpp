#include "score/english.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "score/dictionary.h"

namespace kobushi {
namespace {

using Phonemes = std::vector<std::string>;

const Dictionary& cmudict() {
  static const Dictionary dictionary = [] {
    const std::string path = bundled_path("cmudict.dict");
    if (!std::filesystem::exists(path))
      throw Error("English needs CMUdict, which this build lacks; pass its cmudict.dict to --dictionary");
    return read_dictionary(path);
  }();
  return dictionary;
}

// "letters=sounds", with commas between the rules.
std::vector<std::pair<std::string, Phonemes>> rules_of(std::string_view list) {
  std::vector<std::pair<std::string, Phonemes>> rules;
  for (const std::string& rule : split(list, ",")) {
    rules.emplace_back(rule.substr(0, rule.find('=')), split(rule.substr(rule.find('=') + 1)));
    for (std::string& sound : rules.back().second) sound.insert(0, "en/");
  }
  return rules;
}

}  // namespace

std::optional<Phonemes> english_phonemes(const std::string& word) {
  const std::string unquoted = join(split(word, "'"), "'");
  for (const std::string& spelling : {word, word.ends_with("in'") ? unquoted + 'g' : unquoted,
                                      replace_all(unquoted, "'", "e"), replace_all(unquoted, "'", "")}) {
    if (auto phonemes = cmudict().find(spelling)) return phonemes;
  }
  static const auto endings =
      rules_of("'s=z,'d=d,s=z,ing=ih ng,ly=l iy,less=l ah s,ness=n ah s,eth=ih th,est=ah s t");
  for (const auto& [letters, sounds] : endings) {
    auto phonemes = word.ends_with(letters) && word.size() > letters.size() + 2
                        ? cmudict().find(word.substr(0, word.size() - letters.size()))
                        : std::nullopt;
    if (!phonemes) continue;
    phonemes->insert(phonemes->end(), sounds.begin(), sounds.end());
    return phonemes;
  }
  return std::nullopt;
}

std::optional<Phonemes> guess_english_phonemes(const std::string& word) {
  // Longer spellings come first; "$" is the end of the word.
  static const auto rules = rules_of(
      "tion=sh ah n,igh=ay,tch=ch,ch=ch,sh=sh,th=th,ph=f,wh=w,ck=k,ng=ng,qu=k w,ce=s eh,ci=s "
      "ih,ee=iy,ea=iy,ie=iy,oo=uw,ou=aw,ow=ow,oa=ow,ai=ey,"
      "ay=ey,oi=oy,oy=oy,au=ao,aw=ao,ah=aa,oh=ow,er=er,ir=er,ur=er,e$=,y$=iy,i$=iy,o$=ow,a=aa,e=eh,i=ih,o=ao,"
      "u=ah,b=b,c=k,d=d,f=f,g=g,h=hh,j=jh,k=k,"
      "l=l,m=m,n=n,p=p,q=k,r=r,s=s,t=t,v=v,w=w,x=k s,y=y,z=z,'=,$=");
  const std::string letters = word + '$';
  Phonemes phonemes;
  for (std::string_view rest = letters; !rest.empty();) {
    const auto rule =
        std::ranges::find_if(rules, [&](const auto& each) { return rest.starts_with(each.first); });
    if (rule == rules.end()) return std::nullopt;
    phonemes.insert(phonemes.end(), rule->second.begin(), rule->second.end());
    rest.remove_prefix(rule->first.size());
  }
  phonemes.erase(std::ranges::unique(phonemes).begin(), phonemes.end());
  return phonemes;
}

}  // namespace kobushi
