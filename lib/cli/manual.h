// What is generated from a tool's table.
#pragma once

#include <string>

#include "cli/tool.h"

namespace kobushi::cli {

std::string help_text(const Tool& tool);
std::string man_page(const Tool& tool);
// `shell` is bash, zsh or fish.
std::string completions(const Tool& tool, const std::string& shell);

}  // namespace kobushi::cli
