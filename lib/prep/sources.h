#pragma once

#include <string>
#include <vector>

namespace kobushi {

// The files of one song, found by their common stem.
struct Source {
  std::string key;
  std::string singer;
  std::vector<std::string> audio;
  std::vector<std::string> labels;
  std::vector<std::string> scores;
};

// Looks through `folder` and all below it. Sorted by key.
std::vector<Source> find_sources(const std::string& folder, const std::string& singer);

}  // namespace kobushi
