#include "cli/parse.h"

#include <algorithm>
#include <sstream>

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

const Option& find_option(const Options& options, std::string_view name) {
  const auto found = std::ranges::find(options, name, &Option::name);
  if (found != options.end()) return *found;
  std::vector<std::string> names;
  for (const Option& entry : options) names.push_back(entry.name);
  const std::optional<std::string> meant = closest_word(name, names);
  throw UsageError("unknown option {}{}{}", name.starts_with('-') ? "" : "--", name,
                   meant ? std::format("; did you mean --{}?", *meant) : "");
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
