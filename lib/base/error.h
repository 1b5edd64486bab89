#pragma once

#include <format>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace kobushi {

// Bad data or a failed run. The message is one line: file, place, cause, and the mend where one is known.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(std::format_string<Args...> format, Args&&... args)
      : std::runtime_error(std::format(format, std::forward<Args>(args)...)) {}
};

// A mistake on the command line.
class UsageError : public Error {
 public:
  using Error::Error;
};

// Runs `work`, and puts `place` (a file, a line, a bar) in front of the message of anything that it throws.
template <class Work>
auto at_place(std::string_view place, const Work& work) {
  try {
    return work();
  } catch (const UsageError&) {
    throw;
  } catch (const std::exception& error) {
    throw Error("{}: {}", place, error.what());
  }
}

}  // namespace kobushi
