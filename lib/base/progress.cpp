#include "base/progress.h"

#include <algorithm>
#include <format>

#include "base/report.h"

namespace kobushi {

Progress::~Progress() {
  if (shown_ != started_) clear_status();
}

std::chrono::seconds Progress::time_left() const {
  const double left_per_done = done_ > first_ ? std::max(0.0, total_ - done_) / (done_ - first_) : 0;
  return std::chrono::round<std::chrono::seconds>((Clock::now() - started_) * left_per_done);
}

void Progress::advance(double amount, std::string_view detail) {
  const std::scoped_lock lock(mutex_);
  done_ += amount;
  if (total_ == 0 || done_ == first_ || Clock::now() - shown_ < std::chrono::milliseconds(250)) return;
  shown_ = Clock::now();
  show_status(std::format("{:.0f}%, {} left  {}", 100 * std::min(1.0, done_ / total_),
                          clock_text(time_left()), detail));
}

std::string clock_text(std::chrono::seconds time) {
  return std::format("{}:{:02}:{:02}", time.count() / 3600, time.count() / 60 % 60, time.count() % 60);
}

}  // namespace kobushi
