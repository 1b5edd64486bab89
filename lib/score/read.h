#pragma once

#include <optional>
#include <string>

#include "cli/option.h"
#include "score/score.h"

namespace kobushi {

struct ScoreChoice {
  std::string part;  // a part's name, id or number; empty for the first that has lyrics
};

cli::Option part_option(ScoreChoice& choice);
cli::Option transpose_option(double& semitones);

// The format is told by the content.
Score parse_score(std::string_view bytes, const ScoreChoice& choice = {});
// From a file or, for "-", from standard input.
Score read_score(const std::string& path, const ScoreChoice& choice = {});

// For a score's extension, its place among the formats: those that say more about the song come first.
std::optional<size_t> score_rank(const std::string& path);

}  // namespace kobushi
