// The logs of training runs as charts.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "plot/chart.h"

namespace kobushi {

class TrainingCurves {
 public:
  static bool is_log(std::string_view text);

  // `log` is a run's log.jsonl, which may still be growing.
  void add(const std::string& run, std::string_view log);

  // One for each figure, with a curve for each run and phase. The validation score comes first.
  std::vector<Chart> charts() const;

 private:
  std::vector<std::string> runs_;
  std::map<std::string, std::map<std::pair<size_t, std::string>, std::vector<Point>>>
      points_;  // by figure, run and phase
};

}  // namespace kobushi
