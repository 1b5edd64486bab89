#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace kobushi {

// A line "word phoneme phoneme ..." for each word, as DiffSinger's dictionaries and CMUdict have. Words match
// in any letter case, the first of a word's entries counts, and stress marks on ARPAbet's vowels are dropped.
class Dictionary {
 public:
  explicit Dictionary(std::string text);

  std::optional<std::vector<std::string>> find(const std::string& word) const;

 private:
  std::shared_ptr<const std::string> text_;
  std::unordered_map<std::string, std::string_view> entries_;
};

Dictionary read_dictionary(const std::string& path);

}  // namespace kobushi
