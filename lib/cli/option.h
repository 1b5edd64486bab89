// One entry of a tool's option table, which feeds parsing, --config, --help, the man page and completions.
#pragma once

#include <cmath>
#include <format>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "base/text.h"

namespace kobushi::cli {

struct Option {
  std::string name;
  std::string value_name;  // empty for a switch; FILE, MODEL and DIR complete to paths
  std::string help;
  std::function<void(const std::string&)> store;
  std::string default_text;
  char letter = '\0';
  bool repeats = false;
  bool mandatory = false;
  bool integer = false;
  bool numeric = false;
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  std::vector<std::string> allowed;
  std::vector<std::string> usual;  // what completions offer, where other values are allowed too

  Option range(double lowest, double highest) &&;
  Option choices(std::vector<std::string> words) &&;
  Option suggest(std::vector<std::string> words) &&;
  Option alias(char short_name) &&;
  Option required() &&;

  // Checks `text` and stores it in the target; throws UsageError.
  void set(const std::string& text) const;
  // The help text with its choices, range and default.
  std::string description() const;
  bool takes_path() const { return value_name == "FILE" || value_name == "MODEL" || value_name == "DIR"; }
};

using Options = std::vector<Option>;

Options operator+(Options first, const Options& second);

// An option whose value goes to `assign`.
template <class Value>
Option typed_option(std::string name, std::string value_name, std::string help,
                    const std::function<void(Value)>& assign) {
  Option made{.name = std::move(name), .value_name = std::move(value_name), .help = std::move(help)};
  if constexpr (std::is_arithmetic_v<Value>) {
    made.numeric = true;
    made.integer = std::is_integral_v<Value>;
    made.store = [assign](const std::string& text) {
      assign(static_cast<Value>(parse_number(text).value()));
    };
  } else {
    made.store = assign;
  }
  return made;
}

// An option that stores into `target`, whose present value is the default.
template <class Value>
Option option(std::string name, Value& target, std::string value_name, std::string help) {
  Option made = typed_option<Value>(std::move(name), std::move(value_name), std::move(help),
                                    [&target](Value value) { target = std::move(value); });
  made.default_text = std::format("{}", target);
  return made;
}

template <class Value>
Option option(std::string name, std::optional<Value>& target, std::string value_name, std::string help) {
  return typed_option<Value>(std::move(name), std::move(value_name), std::move(help),
                             [&target](Value value) { target = std::move(value); });
}

// An option that may be given many times.
Option option(std::string name, std::vector<std::string>& target, std::string value_name, std::string help);

Option flag(std::string name, bool& target, std::string help);

// Options that mean the same in every tool.
Option threads_option(int& threads);
Option device_option(std::string& device);
Option json_option(bool& json);
Option seed_option(int& seed);
// `model` starts as the name of the bundled one.
Option model_option(std::string& model);
Option out_dir_option(std::string& folder);
Options terms_options(std::string& licence, std::string& credit);

}  // namespace kobushi::cli
