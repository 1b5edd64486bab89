#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "events/counts.h"
#include "labels/events.h"

namespace kobushi {

struct EvaluationOptions {
  Scoring scoring;
  std::string classes;  // empty for all that occur
  std::optional<double> duration;
  std::string singers;
  int bootstrap = 0;
  int seed = 0;
};

// Pairs recordings by key; one on each side are paired whatever their keys, unless both are named. A
// recording that the other side lacks is scored against no events, and listed. The segment-based figures are
// at the top of the result, and the event-based ones under "events".
Json evaluate_events(std::vector<Recording> reference, std::vector<Recording> estimate,
                     const EvaluationOptions& options);

}  // namespace kobushi
