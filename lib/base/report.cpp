#include "base/report.h"

#include <atomic>
#include <cstdio>
#include <format>

#include <unistd.h>

#include "base/text.h"

namespace kobushi {
namespace {

constexpr const char* kEraseLine = "\r\033[K";

std::string& program_name() {
  static std::string name = "kobushi";
  return name;
}

std::atomic<bool> status_shown;

// Another program of the pipeline may have left its status on the line, so that is always erased.
void print(std::string_view text, std::string_view end) {
  const char* erase = isatty(STDERR_FILENO) != 0 ? kEraseLine : "";
  std::fputs(std::format("{}{}: {}{}", erase, program_name(), printable(text), end).c_str(), stderr);
}

}  // namespace

void set_program_name(std::string_view name) { program_name() = name; }

void report(std::string_view message) { print(message, "\n"); }

// The cursor goes back to the margin, so that what a later program of the pipeline prints starts there.
void show_status(std::string_view status) {
  if (isatty(STDERR_FILENO) == 0) return;
  status_shown = true;
  print(status, "\r");
}

void clear_status() {
  if (status_shown.exchange(false)) std::fputs(kEraseLine, stderr);
}

}  // namespace kobushi
