#include "score/dictionary.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace kobushi {

Dictionary::Dictionary(std::string text) : text_(std::make_shared<std::string>(std::move(text))) {
  const std::string_view all = *text_;
  entries_.reserve(std::ranges::count(all, '\n'));
  for (size_t number = 0; std::string_view line : lines_of(all)) {
    ++number;
    line = trim(line.substr(0, line.find(" #")));
    if (line.find_first_not_of(",;") == std::string_view::npos || line.starts_with('#') ||
        line.starts_with(";;;"))
      continue;
    const size_t gap =
        line.find('\t') != std::string_view::npos ? line.find('\t') : line.find_first_of(" ,;", 1);
    if (gap == std::string_view::npos) throw Error("line {}: '{}' has no phonemes", number, line);
    entries_.emplace(lower(replace_all(std::string(trim(line.substr(0, gap))), "\"", "")),
                     line.substr(gap + 1));
  }
}

std::optional<std::vector<std::string>> Dictionary::find(const std::string& word) const {
  const auto entry = entries_.find(lower(word));
  if (entry == entries_.end()) return std::nullopt;
  std::vector<std::string> phonemes = split(entry->second, " \t,;\"");
  const auto is_stressed = [](const std::string& symbol) {
    return symbol.size() == 3 && symbol[0] >= 'A' && symbol[0] <= 'Z' && symbol[2] >= '0' && symbol[2] <= '2';
  };
  if (std::ranges::any_of(phonemes, is_stressed)) {
    for (std::string& symbol : phonemes) symbol = "en/" + lower(symbol.substr(0, 2));
  }
  return phonemes;
}

Dictionary read_dictionary(const std::string& path) {
  return parse_text_file(Input(path), [](std::string text) { return Dictionary(std::move(text)); });
}

}  // namespace kobushi
