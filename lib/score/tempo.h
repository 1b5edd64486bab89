#pragma once

#include <vector>

namespace kobushi {

constexpr double kDefaultTempo = 120;

// Turns positions in quarter notes into seconds.
class TempoMap {
 public:
  // Changes must come in order. The first also holds before its position.
  void set(double quarters, double quarters_per_minute);
  double seconds(double quarters) const;

 private:
  struct Change {
    double quarters;
    double seconds;
    double seconds_per_quarter;
  };
  std::vector<Change> changes_;
};

}  // namespace kobushi
