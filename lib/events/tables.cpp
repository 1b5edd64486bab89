#include "events/tables.h"

#include "base/table.h"
#include "events/statistics.h"

namespace kobushi {
namespace {

std::string figure_text(const Json& value) {
  if (value.is_array()) return std::format("{:.3f}-{:.3f}", value[0].get<double>(), value[1].get<double>());
  return value.is_null()             ? "-"
         : value.is_number_integer() ? value.dump()
                                     : std::format("{:.3f}", value.get<double>());
}

std::string figures_text(const std::string& title, const Json& figures) {
  std::vector<std::string> names = {"f", "precision", "recall", "error_rate", "reference", "estimated"};
  std::vector<std::vector<std::string>> rows = {
      {title, "F", "precision", "recall", "error rate", "reference", "estimated"}};
  if (figures.contains("micro_f_interval")) {
    names.emplace_back("f_interval");
    rows[0].emplace_back("95% interval of F");
  }
  const auto add = [&](const std::string& label, const Json& source, const std::string& prefix) {
    rows.push_back({label});
    for (const std::string& name : names)
      rows.back().push_back(
          figure_text(source.value(prefix + name, prefix == "micro_" ? source.value(name, Json()) : Json())));
  };
  for (const auto& [name, entry] : figures["classes"].items()) add(name, entry, "");
  add("micro", figures, "micro_");
  add("macro", figures, "macro_");
  return align_columns(rows);
}

}  // namespace

std::string evaluation_text(const Json& result) {
  return std::format(
      "{}\n{}\nrecordings: {}{}\n",
      figures_text(std::format("{:g} ms segments", 1000 * result["segment"].get<double>()), result),
      figures_text(std::format("events, {:g} ms collar", 1000 * result["collar"].get<double>()),
                   result["events"]),
      result["files"].dump(), result.contains("singers") ? ", singers: " + result["singers"].dump() : "");
}

std::string statistics_text(const Json& statistics) {
  const std::vector<std::string> names = classes_by_count(statistics);
  std::vector<std::vector<std::string>> classes = {
      {"technique", "count", "seconds", "mean", "min", "q1", "median", "q3", "max", "share"}};
  for (const std::string& name : names) {
    const Json& spread = statistics["classes"][name];
    std::vector<std::string> row = {name, spread["count"].dump()};
    for (size_t i = 2; i + 1 < classes[0].size(); ++i)
      row.push_back(std::format("{:.2f}", spread[classes[0][i]].get<double>()));
    row.push_back(std::format("{:.1f}%", 100 * spread["share"].get<double>()));
    classes.push_back(std::move(row));
  }
  std::vector<std::vector<std::string>> singers = {names};
  singers[0].insert(singers[0].begin(), "singer");
  for (const auto& [singer, counts] : statistics["singers"].items()) {
    singers.push_back({singer});
    for (const std::string& name : names) singers.back().push_back(std::to_string(counts.value(name, 0)));
  }
  const std::string caveat = statistics["unknown_durations"] == 0
                                 ? ""
                                 : "; recordings of unknown length count to their last event (see --audio)";
  return std::format(
      "{}\n{}\n{} events in {} recordings of {:.1f} s, with a technique in {:.1f}% of the time{}\n",
      align_columns(classes), align_columns(singers), statistics["events"].dump(),
      statistics["recordings"].dump(), statistics["seconds"].get<double>(),
      100 * statistics["share"].get<double>(), caveat);
}

}  // namespace kobushi
