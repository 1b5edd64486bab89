// A labelled set in numbers, as in section 4 of the paper.
#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "labels/singers.h"

namespace kobushi {

// Shares of time are of each recording's duration or, where that is unknown, of the time to its last event's
// end.
Json technique_statistics(const std::vector<Recording>& recordings, const Singers& singers);

// Of such statistics, the commonest first.
std::vector<std::string> classes_by_count(const Json& statistics);
}  // namespace kobushi
