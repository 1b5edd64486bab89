#include "score/tempo.h"

#include <algorithm>

#include "base/error.h"

namespace kobushi {

void TempoMap::set(double quarters, double quarters_per_minute) {
  if (!(quarters_per_minute >= 1 && quarters_per_minute <= 10000)) {
    throw Error("a tempo of {} is outside the limits of 1 to 10000", quarters_per_minute);
  }
  if (changes_.empty()) quarters = 0;
  if (!changes_.empty() && !(quarters >= changes_.back().quarters - 1e-6))
    throw Error("the tempo changes are out of order");
  changes_.push_back(
      {.quarters = quarters, .seconds = seconds(quarters), .seconds_per_quarter = 60 / quarters_per_minute});
}

double TempoMap::seconds(double quarters) const {
  const auto after = std::ranges::upper_bound(changes_, quarters, {}, &Change::quarters);
  if (after == changes_.begin()) return quarters * 60 / kDefaultTempo;
  const Change& change = *std::prev(after);
  return change.seconds + (quarters - change.quarters) * change.seconds_per_quarter;
}

}  // namespace kobushi
