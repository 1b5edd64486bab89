#pragma once

#include <functional>
#include <limits>
#include <string>
#include <vector>

#include "base/json.h"
#include "cli/option.h"

namespace kobushi::cli {

struct Example {
  std::string purpose;
  std::string command;
  std::string prints;  // if not empty, just what it prints
};

constexpr size_t kMany = std::numeric_limits<size_t>::max();

struct Operands {
  std::string usage;
  size_t least = 0;
  size_t most = 0;
  std::vector<std::string> usual;  // what completions offer besides files
};

// All that a tool says about itself.
struct Tool {
  std::string name;
  std::string summary;
  Operands operands;
  std::string description;  // a line end starts a new paragraph
  std::string input;
  std::string output;
  std::vector<Example> examples;
  Options options;
};

struct Arguments {
  std::vector<std::string> operands;
  std::string output = "-";

  // The operands, or standard input when there are none.
  std::vector<std::string> inputs() const {
    return operands.empty() ? std::vector<std::string>{"-"} : operands;
  }
};

// Writes a tool's result to its output: as JSON, or as `for_people` words it.
void write_report(const Arguments& arguments, const Json& result, bool as_json,
                  const std::function<std::string(const Json&)>& for_people);

// Thrown by work that a signal stopped in good order; the exit status is 128 + `signal`.
struct Interrupted : std::exception {
  explicit Interrupted(int number) : signal(number) {}
  int signal;
};

// Parses the command line, runs `work`, and turns what it throws into one line on standard error.
// Returns the exit status: 0, 1 for bad data or a failed run, 2 for bad usage.
int run(Tool tool, int argc, char** argv, const std::function<void(const Arguments&)>& work);

// A tool's whole main: `describe` binds the option table to the settings, and `work` uses them.
template <class Settings>
int main(int argc, char** argv, Tool (*describe)(Settings&),
         void (*work)(const Settings&, const Arguments&)) {
  Settings settings;
  return run(describe(settings), argc, argv, [&](const Arguments& arguments) { work(settings, arguments); });
}

}  // namespace kobushi::cli
