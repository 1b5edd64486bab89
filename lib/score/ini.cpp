#include "score/ini.h"

#include "base/error.h"
#include "base/text.h"

namespace kobushi {

std::string IniSection::text(const std::string& key) const {
  return values.contains(key) ? values.at(key) : "";
}

double IniSection::number(const std::string& key) const {
  if (const auto value = parse_number(text(key))) return *value;
  throw Error("[{}]: {} is '{}', not a number", name, key, text(key));
}

std::vector<double> IniSection::numbers(const std::string& key) const {
  std::vector<double> list;
  for (const std::string& entry : split(replace_all(replace_all(text(key), ";", ","), ",", " , "), ","))
    list.push_back(parse_number(entry).value_or(0));
  return list;
}

std::vector<IniSection> parse_ini(std::string_view text) {
  std::vector<IniSection> sections;
  for (const std::string& whole_line : split(text, "\r\n")) {
    const std::string_view line = trim(whole_line);
    const size_t equals = line.find('=');
    if (line.starts_with('[') && line.ends_with(']')) {
      sections.push_back({.name = std::string(line.substr(1, line.size() - 2))});
    } else if (equals != std::string_view::npos && !sections.empty()) {
      sections.back().values[lower(trim(line.substr(0, equals)))] = trim(line.substr(equals + 1));
    }
  }
  return sections;
}

}  // namespace kobushi
