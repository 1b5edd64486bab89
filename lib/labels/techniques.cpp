#include "labels/techniques.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace kobushi {
namespace {

constexpr std::string_view kDetected = "bend,breathy,drop,falsetto,hiccup,rasp,scooping,vibrato,vocal fry";
constexpr std::string_view kRare = "melisma,shout,spoken,tongue trill,trill,whisper";

std::string squeezed(std::string_view label) {
  std::string letters = lower(label);
  std::erase_if(letters, [](char c) { return c == ' ' || c == '_' || c == '-'; });
  return letters;
}

std::map<std::string, std::string> make_aliases() {
  std::map<std::string, std::string> aliases;
  for (const std::string& name : split(std::format("{},{}", kDetected, kRare), ","))
    aliases[squeezed(name)] = name;
  const std::map<std::string, std::string_view> others = {
      {"scooping", "scoop shakuri portamento glissando glissup しゃくり"},
      {"drop", "fall glissdown フォール"},
      {"bend", "kobushi こぶし"},
      {"vibrato", "ビブラート"},
      {"vocal fry", "fry creak creaky"},
      {"rasp", "raspy"},
      {"unknown", "unk unknown"}};
  for (const auto& [name, words] : others) {
    for (const std::string& word : split(words)) aliases[word] = name;
  }
  return aliases;
}

}  // namespace

std::string technique_name(std::string_view label) {
  static const std::map<std::string, std::string> aliases = make_aliases();
  const auto found = aliases.find(squeezed(label));
  return found == aliases.end() ? std::string(label) : found->second;
}

std::vector<std::string> class_list(const std::string& text) {
  const std::string list = text == "paper9"    ? std::string(kDetected)
                           : text == "paper15" ? std::format("{},{}", kDetected, kRare)
                                               : text;
  std::vector<std::string> classes;
  for (const std::string& word : split(list, ",")) {
    const std::string name = technique_name(trim(word));
    if (!name.empty() && std::ranges::count(classes, name) == 0) classes.push_back(name);
  }
  if (classes.empty()) throw UsageError("the list of classes is empty");
  return classes;
}

cli::Option classes_option(std::string& list, const std::string& purpose) {
  return cli::option("classes", list, "LIST", purpose + "; paper9, paper15, or names with commas")
      .suggest(split("paper9,paper15," + replace_all(std::string(kDetected), " ", "_"), ","));
}

std::string Spellings::operator()(const std::string& label) {
  const auto [known, is_new] = by_label_.try_emplace(label);
  if (is_new) {
    const std::string name = technique_name(label);
    known->second = by_lower_case_.try_emplace(lower(name), name).first->second;
  }
  return known->second;
}

void Spellings::apply(std::vector<Recording>& recordings) {
  for (Recording& recording : recordings) {
    for (Event& event : recording.events) event.label = (*this)(event.label);
  }
}

}  // namespace kobushi
