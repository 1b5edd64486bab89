#pragma once

#include <chrono>
#include <mutex>
#include <string>
#include <string_view>

namespace kobushi {

// Shows the share of some work that is done, and the time left, on a terminal. Threads may share one.
//
// In a pipeline it is the first tool that shows it: only that one knows how much there is, and the others set
// its pace.
class Progress {
 public:
  explicit Progress(double total, double already_done = 0)
      : total_(total), first_(already_done), done_(already_done) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void advance(double amount, std::string_view detail = "");

  // From the pace so far.
  std::chrono::seconds time_left() const;

 private:
  using Clock = std::chrono::steady_clock;

  double total_;
  double first_;
  double done_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point shown_ = started_;
  std::mutex mutex_;
};

// As "1:02:03".
std::string clock_text(std::chrono::seconds time);

}  // namespace kobushi
