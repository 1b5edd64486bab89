// Which recordings a detector learns from, and which classes.
#pragma once

#include <vector>

#include "corpus/corpus.h"
#include "detector/training.h"
#include "events/decision.h"

namespace kobushi {

// The label of a technique that could not be told: it counts for no class.
constexpr std::string_view kUnknown = "unknown";

struct Split {
  std::vector<const Song*> training;
  std::vector<const Song*> validation;
};

// With folds, `fold` is kept for testing and the next one validates.
Split split_of(const Corpus& corpus, const DetectorTraining& options);

std::vector<Decision> classes_of(const Split& split, const DetectorTraining& options);

}  // namespace kobushi
