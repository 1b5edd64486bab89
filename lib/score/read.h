#pragma once

#include <string>

#include "score/score.h"

namespace kobushi {

struct ScoreChoice {
  std::string part;  // a part's name, id or number; empty for the first that has lyrics
};

// Reads a score from a file or, for "-", from standard input. The format is told by the content.
Score read_score(const std::string& path, const ScoreChoice& choice = {});

bool has_score_extension(const std::string& path);

}  // namespace kobushi
