#include "cli/option.h"

#include <algorithm>

#include "base/error.h"

namespace kobushi::cli {

Option Option::range(double lowest, double highest) && {
  low = lowest;
  high = highest;
  return std::move(*this);
}

Option Option::choices(std::vector<std::string> words) && {
  allowed = std::move(words);
  return std::move(*this);
}

Option Option::suggest(std::vector<std::string> words) && {
  usual = std::move(words);
  return std::move(*this);
}

Option Option::alias(char short_name) && {
  letter = short_name;
  return std::move(*this);
}

Option Option::required() && {
  mandatory = true;
  default_text.clear();
  return std::move(*this);
}

void Option::set(const std::string& text) const {
  if (numeric) {
    const std::optional<double> value = parse_number(text);
    if (!value || (integer && (*value != std::round(*value) || std::abs(*value) > 2e9))) {
      throw UsageError("--{} takes {}, not '{}'", name, integer ? "a whole number" : "a number", text);
    }
    if (*value < low || *value > high)
      throw UsageError("--{} must be from {} to {}, not {}", name, low, high, text);
  }
  if (allowed.empty()) return store(text);
  if (std::ranges::count(allowed, lower(text)) == 0) {
    throw UsageError("--{} takes one of {}, not '{}'", name, join(allowed, ", "), text);
  }
  store(lower(text));
}

std::string Option::description() const {
  std::vector<std::string> facts;
  if (!allowed.empty()) facts.push_back(join(allowed, ", "));
  if (std::isfinite(low)) facts.push_back(std::format("{} to {}", low, high));
  if (!default_text.empty()) facts.push_back("default " + default_text);
  if (repeats) facts.emplace_back("may be repeated");
  if (mandatory) facts.emplace_back("required");
  return facts.empty() ? help : std::format("{} ({})", help, join(facts, "; "));
}

Options operator+(Options first, const Options& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Option option(std::string name, std::vector<std::string>& target, std::string value_name, std::string help) {
  return {.name = std::move(name),
          .value_name = std::move(value_name),
          .help = std::move(help),
          .store = [&target](const std::string& text) { target.push_back(text); },
          .repeats = true};
}

Option flag(std::string name, bool& target, std::string help) {
  const auto store = [&target, name](const std::string& text) {
    const std::string word = lower(text);
    target = word.empty() || word == "true" || word == "yes" || word == "on" || word == "1";
    if (!target && word != "false" && word != "no" && word != "off" && word != "0") {
      throw UsageError("{} is true or false, not '{}'", name, text);
    }
  };
  return {.name = std::move(name), .help = std::move(help), .store = store};
}

Option threads_option(int& threads) {
  return option("threads", threads, "N", "threads to use; 0 takes every core that is allowed").range(0, 1024);
}

Option device_option(std::string& device) {
  return option("device", device, "DEVICE", "auto, cpu, cuda or cuda:N; auto takes a GPU if there is one")
      .suggest({"auto", "cpu", "cuda", "cuda:0", "cuda:1"});
}

Option json_option(bool& json) { return flag("json", json, "report as JSON"); }

Option seed_option(int& seed) { return option("seed", seed, "N", "seed of every random choice"); }

Option model_option(std::string& model) {
  return option("model", model, "MODEL", "a model file, or the name of a bundled one").suggest({model});
}

Option out_dir_option(std::string& folder) {
  return option("out-dir", folder, "DIR", "write a file for each utterance into this folder, in place of -o");
}

Options terms_options(std::string& licence, std::string& credit) {
  return {option("licence", licence, "TEXT", "the licence to record in the model"),
          option("credit", credit, "TEXT", "whose data or work it is, to record in the model")};
}

}  // namespace kobushi::cli
