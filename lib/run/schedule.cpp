#include "run/schedule.h"

#include <cmath>

#include "base/error.h"
#include "base/table.h"

namespace kobushi {

cli::Options schedule_options(ScheduleOptions& options) {
  using cli::option;
  return {
      option("start", options.start, "T",
             "T_start: the epoch at which p leaves 0; by default three quarters of the way to the end")
          .range(0, kMaxEpochs),
      option("end", options.end, "T",
             "T_end: the epoch at which p reaches K; by default the number of epochs")
          .range(0, kMaxEpochs),
      option("final", options.final, "K",
             "K: the final value of p; 1 by default, and 0 for two separate stages")
          .range(0, 1),
      option("rate", options.rate, "R",
             "r: the steepness of logistic growth; 0, the default, is a step at T_start")
          .range(0, 1e6),
      option("shape", options.shape, "KIND", "how p grows from T_start to T_end; logistic by default")
          .choices({"logistic", "linear"}),
  };
}

std::vector<double> make_schedule(int epochs, const ScheduleOptions& options) {
  const int end = options.end.value_or(epochs);
  const int start = options.start.value_or(3 * end / 4);
  if (end > epochs) throw UsageError("--end {} is past the {} epochs", end, epochs);
  if (start > end) throw UsageError("--start {} is past the end at epoch {}", start, end);
  const bool linear = options.shape == "linear";
  const double rate = options.rate.value_or(0);
  if (linear && rate != 0) throw UsageError("--rate is for logistic growth, not linear");

  std::vector<double> schedule(epochs);
  for (int epoch = start; epoch < epochs; ++epoch) {
    double growth = 1;
    if (epoch < end && (linear || rate > 0)) {
      const double share = static_cast<double>(epoch - start) / (end - start);
      // The difference of sigmoids, written with tanh so that it stays exact for small rates.
      growth = rate < 1e-9 ? share : 0.5 + 0.5 * std::tanh(rate * (share - 0.5) / 2) / std::tanh(rate / 4);
    }
    schedule[epoch] = options.final.value_or(1) * growth;
  }
  return schedule;
}

std::string schedule_text(const std::vector<double>& schedule) {
  std::string text;
  for (size_t epoch = 0; epoch < schedule.size(); ++epoch)
    text += std::format("{}\t{}\n", epoch, schedule[epoch]);
  return text;
}

std::vector<double> parse_schedule(std::string_view text) {
  std::vector<Row> rows = parse_table(text);
  take_heading(rows);
  if (rows.empty()) throw Error("has no 'epoch p' lines; p-schedule writes them");
  if (rows.size() > kMaxEpochs) throw Error("has more than the limit of {} epochs", kMaxEpochs);
  std::vector<double> schedule;
  for (const Row& row : rows) {
    if (row.number(0) != static_cast<double>(schedule.size())) {
      throw Error("line {}: epoch {} is due, not {}", row.line, schedule.size(), row.text(0));
    }
    if (row.cells.size() > 2) throw Error("line {}: has more than the two columns epoch and p", row.line);
    if (row.number(1) < 0 || row.number(1) > 1)
      throw Error("line {}: p must be from 0 to 1, not {}", row.line, row.text(1));
    schedule.push_back(row.number(1));
  }
  return schedule;
}

}  // namespace kobushi
