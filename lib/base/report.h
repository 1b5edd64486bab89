// Messages and progress, on standard error.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace kobushi {

void set_program_name(std::string_view name);

// Prints "program: message" as one line.
void report(std::string_view message);

// A line that shows the share done and the time left, only on a terminal.
class Progress {
 public:
  Progress(std::string activity, int64_t total, int64_t already_done = 0);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void update(int64_t done, std::string_view detail = "");
  // As "1:02:03", from the pace so far.
  std::string time_left(int64_t done) const;

 private:
  using Clock = std::chrono::steady_clock;

  std::string activity_;
  int64_t total_;
  int64_t first_;
  Clock::time_point started_ = Clock::now();
  Clock::time_point shown_ = started_;
};

}  // namespace kobushi
