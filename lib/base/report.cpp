#include "base/report.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <format>

#include <unistd.h>

#include "base/text.h"

namespace kobushi {
namespace {

std::string program_name;

const char* clear_line() { return isatty(STDERR_FILENO) != 0 ? "\r\033[K" : ""; }

}  // namespace

void set_program_name(std::string_view name) { program_name = name; }

void report(std::string_view message) {
  std::fputs(std::format("{}{}: {}\n", clear_line(), program_name, printable(message)).c_str(), stderr);
}

Progress::Progress(std::string activity, int64_t total, int64_t already_done)
    : activity_(std::move(activity)), total_(total), first_(already_done) {}

Progress::~Progress() {
  if (shown_ != started_) std::fputs(clear_line(), stderr);
}

std::string Progress::time_left(int64_t done) const {
  const double spent = std::chrono::duration<double>(Clock::now() - started_).count();
  const auto made = static_cast<double>(std::max<int64_t>(done - first_, 1));
  const int64_t left = std::llround(spent / made * static_cast<double>(total_ - done));
  return std::format("{}:{:02}:{:02}", left / 3600, left / 60 % 60, left % 60);
}

void Progress::update(int64_t done, std::string_view detail) {
  if (Clock::now() - shown_ < std::chrono::milliseconds(250) || isatty(STDERR_FILENO) == 0) return;
  shown_ = Clock::now();
  const int64_t percent = 100 * done / std::max<int64_t>(total_, 1);
  const std::string line = std::format("{}{} {}%, {} left  {}", clear_line(), activity_, percent,
                                       time_left(done), printable(detail));
  std::fputs(line.c_str(), stderr);
}

}  // namespace kobushi
