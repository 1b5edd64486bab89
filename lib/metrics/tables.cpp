#include "metrics/tables.h"

#include "base/table.h"
#include "metrics/synthesis.h"

namespace kobushi {

std::string synthesis_table(const Json& result) {
  std::vector<std::vector<std::string>> rows = {
      {"file", "MCD dB", "log-F0 RMSE", "semitone accuracy", "voicing error", "variance ratio"}};
  const auto add = [&](const std::string& label, const Json& figures) {
    rows.push_back({label});
    for (const auto& [name, field] : kSynthesisFigures)
      rows.back().push_back(figures[name].is_null() ? "-"
                                                    : std::format("{:.3f}", figures[name].get<double>()));
  };
  for (const Json& row : result["files"]) add(row["key"], row);
  add("overall", result);
  const size_t missing = result["not_synthesized"].size();
  return align_columns(rows) +
         (missing == 0 ? "" : std::format("{} recordings have no output, and are not scored\n", missing));
}

std::string opinion_table(const Json& scores) {
  std::vector<std::vector<std::string>> rows = {{"system", "MOS", "95% interval", "ratings", "listeners"}};
  for (const auto& [system, score] : scores["systems"].items()) {
    rows.push_back(
        {system, std::format("{:.2f}", score["mos"].get<double>()),
         score["interval"].is_null() ? "-" : std::format("+-{:.2f}", score["interval"].get<double>()),
         score["ratings"].dump(), score["listeners"].dump()});
  }
  return align_columns(rows);
}

}  // namespace kobushi
