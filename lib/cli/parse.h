#pragma once

#include <map>
#include <string>
#include <vector>

#include "cli/option.h"

namespace kobushi::cli {

// The options that were set, with the last value of each.
using Given = std::map<std::string, std::string>;

// Sets the options and returns the operands.
std::vector<std::string> parse_command_line(const Options& options, const std::vector<std::string>& words,
                                            Given& given);

// Sets those options of an "option = value" file that are not yet in `given`.
void parse_config_file(const Options& options, const std::string& path, Given& given);

}  // namespace kobushi::cli
