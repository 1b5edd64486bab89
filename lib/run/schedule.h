// p(t): how much of the vocoder's loss, in each epoch, is taken on predicted rather than true Mel.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "cli/option.h"

namespace kobushi {

constexpr int kMaxEpochs = 1'000'000;

// What was not given has its default.
struct ScheduleOptions {
  std::optional<int> epochs;
  std::optional<int> start;
  std::optional<int> end;
  std::optional<double> final;
  std::optional<double> rate;
  std::optional<std::string> shape;

  // Whether any but `epochs` was given.
  bool shapes_p() const { return start || end || final || rate || shape; }
};

// All but --epochs, which each tool words its own way.
cli::Options schedule_options(ScheduleOptions& options);

// p is 0 before `start` and `final` from `end` on. Between them it is final * g(u), u = (t - start) / (end -
// start). Linear: g = u. Logistic: g is the sigmoid of rate * (u - 1/2), stretched to run from 0 to 1; a rate
// of 0 is the paper's step, g = 1. Throws UsageError.
std::vector<double> make_schedule(int epochs, const ScheduleOptions& options);

// A line "epoch<TAB>p" for each epoch from 0.
std::string schedule_text(const std::vector<double>& schedule);
std::vector<double> parse_schedule(std::string_view text);

}  // namespace kobushi
