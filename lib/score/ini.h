#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace kobushi {

// A "[name]" line and the "key=value" lines under it, as UTAU and VOCALOID write them. There are no comments,
// since "#" is part of names and values.
struct IniSection {
  std::string name;
  std::map<std::string, std::string> values;  // by key in lower case

  // Empty if it is absent.
  std::string text(const std::string& key) const;
  // Throws, naming the section, if it is absent or no number.
  double number(const std::string& key) const;
  // Separated by commas or semicolons; an empty entry is 0.
  std::vector<double> numbers(const std::string& key) const;
};

std::vector<IniSection> parse_ini(std::string_view text);

}  // namespace kobushi
