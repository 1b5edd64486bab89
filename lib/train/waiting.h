#pragma once

#include <chrono>

namespace kobushi {

// Between operations, OpenMP's threads spin. On free cores that makes a step up to twice as fast as sleeping
// does; on shared ones, as under make -j, three times slower. So they spin only while this thread gets a core
// at once.
class WaitingPolicy {
 public:
  // Call between steps. It changes no result.
  void update();

 private:
  std::chrono::steady_clock::time_point checked_ = std::chrono::steady_clock::now();
  std::chrono::nanoseconds queued_{0};
};

}  // namespace kobushi
