#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "prep/sources.h"
#include "score/lyrics.h"
#include "stream/recipe.h"

namespace kobushi {

struct PrepareOptions {
  std::string out;
  std::vector<std::string> validation;  // shell patterns for keys
  std::vector<std::string> exclude;
  LyricOptions lyrics;
  std::string save_labels;      // a folder for the labels that had to be made
  std::string save_validation;  // a folder for those songs' audio and mended scores
  bool for_detector = false;
  bool rooms = false;
  int threads = 0;
};

// Checks every song and writes those that pass as a corpus. Returns what was found and done.
Json prepare_corpus(std::vector<Source> sources, const Recipe& recipe, const PrepareOptions& options);

}  // namespace kobushi
