#include "plot/training.h"

#include <algorithm>

#include "base/json.h"
#include "base/text.h"

namespace kobushi {

bool TrainingCurves::is_log(std::string_view text) {
  const std::string_view line = trim(text).substr(0, trim(text).find('\n'));
  return line.starts_with('{') && line.find("\"phase\"") != std::string_view::npos;
}

void TrainingCurves::add(const std::string& run, std::string_view log) {
  runs_.push_back(std::ranges::count(runs_, run) == 0 ? run : std::format("{} ({})", run, runs_.size() + 1));
  const size_t last_end = log.rfind('\n');
  const bool half_written = last_end != std::string_view::npos && !trim(log.substr(last_end)).ends_with('}');
  for (size_t number = 0;
       const std::string_view row : lines_of(half_written ? log.substr(0, last_end) : log)) {
    ++number;
    if (trim(row).empty()) continue;
    at_place(std::format("line {}", number), [&] {
      const Json line = parse_json(row);
      for (const auto& [name, value] : line.items()) {
        if (name != "step" && value.is_number())
          points_[name][{runs_.size() - 1, line.at("phase")}].push_back({line.at("step"), value});
      }
    });
  }
  if (points_.empty()) throw Error("has no figures");
}

std::vector<Chart> TrainingCurves::charts() const {
  std::vector<Chart> charts;
  for (const auto& [figure, curves] : points_) {
    Chart& chart = charts.emplace_back(Chart{.title = figure, .x_label = "step"});
    for (const auto& [source, points] : curves)
      chart.curves.push_back({(runs_.size() > 1 ? runs_[source.first] + ' ' : "") + source.second, points});
  }
  std::ranges::stable_partition(charts, [](const Chart& chart) { return chart.title == "score"; });
  return charts;
}

}  // namespace kobushi
