#include "cli/parse.h"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <sstream>
#include <utility>

#include <boost/program_options.hpp>

#include "base/error.h"
#include "base/text.h"

namespace kobushi::cli {
namespace {

namespace po = boost::program_options;

po::options_description describe(const Options& options) {
  po::options_description described;
  for (const Option& entry : options) {
    const std::string names = entry.letter == '\0' ? entry.name : entry.name + ',' + entry.letter;
    if (entry.value_name.empty()) {
      described.add_options()(names.c_str(), "");
    } else {
      described.add_options()(names.c_str(), po::value<std::string>(), "");
    }
  }
  return described;
}

size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t j = 1; j <= b.size(); ++j) {
      const size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({row[j] + 1, row[j - 1] + 1, replaced}));
    }
  }
  return row.back();
}

// The flags that `name` is a misspelling or a part of, the nearest first.
std::vector<std::string> flags_like(const std::string& name, const Options& options) {
  constexpr size_t kMost = 3;
  std::multimap<size_t, std::string> near;
  for (const Option& entry : options) {
    const size_t distance = edit_distance(name, entry.name);
    const bool holds_it = name.size() > 2 && ('-' + entry.name).find('-' + name) != std::string::npos;
    if (holds_it || distance <= 1 + name.size() / 4) near.emplace(distance, "--" + entry.name);
  }
  const auto nearest = near | std::views::values | std::views::take(kMost) | std::views::common;
  return {nearest.begin(), nearest.end()};
}

const Option& find_option(const Options& options, std::string_view name) {
  const auto found = std::ranges::find(options, name, &Option::name);
  if (found != options.end()) return *found;
  const std::string meant = join(flags_like(lower(name), options), " or ");
  throw UsageError("unknown option {}{}{}", name.starts_with('-') ? "" : "--", name,
                   meant.empty() ? "" : "; did you mean " + meant + '?');
}

std::string unquoted(const std::string& value) {
  const bool quoted = value.size() > 1 && value.find_first_of("\"'") == 0 && value.back() == value.front();
  return quoted ? value.substr(1, value.size() - 2) : value;
}

}  // namespace

std::vector<std::string> parse_command_line(const Options& options, const std::vector<std::string>& words,
                                            Given& given) {
  const po::options_description described = describe(options);
  const int style = po::command_line_style::default_style & ~po::command_line_style::allow_guessing;
  std::vector<std::string> operands;
  try {
    const po::parsed_options parsed =
        po::command_line_parser(words).options(described).style(style).allow_unregistered().run();
    for (const po::option& word : parsed.options) {
      const std::string value = word.value.empty() ? "" : word.value.front();
      if (word.position_key >= 0) {
        operands.push_back(value);
      } else {
        find_option(options, word.string_key).set(value);
        given[word.string_key] = value;
      }
    }
  } catch (const po::error& error) {
    throw UsageError("{}", error.what());
  }
  return operands;
}

void parse_config_file(const Options& options, const std::string& path, Given& given) {
  Input input(path);
  std::istringstream text(read_text(input));
  const Given on_command_line = given;
  try {
    const po::options_description none;
    for (const po::option& line : po::parse_config_file(text, none, true).options) {
      const std::string name = replace_all(lower(line.string_key), "_", "-");
      const Option& entry = find_option(options, name);
      if (on_command_line.contains(entry.name)) continue;
      if (given.contains(entry.name) && !entry.repeats) throw UsageError("{} is set twice", entry.name);
      entry.set(given[entry.name] = unquoted(line.value.front()));
    }
  } catch (const std::exception& error) {
    throw UsageError("{}: {}", input.name(), error.what());
  }
}

}  // namespace kobushi::cli
