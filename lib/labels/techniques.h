// The singing techniques of Yamamoto, Nam and Terasawa (ISMIR 2022).
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "cli/option.h"
#include "labels/events.h"

namespace kobushi {

// The paper's name for a technique, given any spelling or alias of it; other labels are returned as they are.
std::string technique_name(std::string_view label);

// "paper9", "paper15", or names with commas between them.
std::vector<std::string> class_list(const std::string& text);

// --classes, whose value `class_list` reads.
cli::Option classes_option(std::string& list, const std::string& purpose);

// Gives each class one spelling: a technique's own name, or else the first that was seen in any letter case.
class Spellings {
 public:
  std::string operator()(const std::string& label);
  void apply(std::vector<Recording>& recordings);

 private:
  std::map<std::string, std::string> by_label_;
  std::map<std::string, std::string> by_lower_case_;
};

}  // namespace kobushi
