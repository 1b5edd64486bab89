#pragma once

#include <string>
#include <vector>

#include "cli/option.h"
#include "labels/events.h"

namespace kobushi {

cli::Option singers_option(std::string& table_path);

// Who sang each recording. A table of "recording singer" rows says, where a recording may be a shell pattern.
// Without a table it is the labels' singer column or else the key up to its first underscore, as in
// "ado_verse1".
class Singers {
 public:
  explicit Singers(const std::string& table_path);

  // Throws for a recording that the table lacks.
  std::string of(const Recording& recording) const;

 private:
  std::string path_;
  std::map<std::string, std::string> by_key_;
  std::vector<std::pair<std::string, std::string>> by_pattern_;
};

}  // namespace kobushi
