#include "metrics/opinion.h"

#include <algorithm>
#include <numeric>
#include <set>

#include <boost/math/distributions/students_t.hpp>

#include "base/table.h"
#include "base/text.h"

namespace kobushi {
namespace {

// The rows below the header that has all of `names`, with their cells in that order.
std::vector<Row> rows_under(std::string_view text, const std::vector<std::string>& names) {
  std::vector<Row> rows;
  std::vector<size_t> columns;
  for (const Row& row : parse_table(text)) {
    std::vector<size_t> found;
    for (const std::string& name : names)
      found.push_back(std::ranges::find(row.cells, name, lower) - row.cells.begin());
    if (std::ranges::max(found) < row.cells.size()) {
      columns = found;  // again, where files were joined
    } else if (!columns.empty()) {
      rows.push_back({.line = row.line});
      for (const size_t column : columns) rows.back().cells.push_back(row.text(column));
    }
  }
  if (rows.empty()) throw Error("has no rows under a header with {}", join(names, ", "));
  return rows;
}

}  // namespace

Opinions::Opinions(std::string_view key) {
  std::map<std::string, std::string> spellings;
  for (const Row& row : rows_under(key, {"sample", "system"})) {
    const std::string& system = spellings.emplace(lower(row.text(1)), row.text(1)).first->second;
    if (!systems_.emplace(lower(row.text(0)), system).second)
      throw Error("line {}: sample '{}' comes twice", row.line, row.text(0));
  }
}

void Opinions::add(std::string_view ratings) {
  for (const Row& row : rows_under(ratings, {"listener", "sample", "rating"})) {
    if (!systems_.contains(lower(row.text(1))))
      throw Error("line {}: the key has no sample '{}'", row.line, row.text(1));
    if (row.number(2) < 1 || row.number(2) > 5)
      throw Error("line {}: a rating is from 1 to 5, not {}", row.line, row.text(2));
    if (!given_.emplace(std::pair(lower(row.text(0)), lower(row.text(1))), row.number(2)).second)
      throw Error("line {}: '{}' has already rated sample '{}'", row.line, row.text(0), row.text(1));
  }
}

Json Opinions::scores() const {
  std::map<std::string, std::vector<double>> ratings;
  std::map<std::string, std::set<std::string>> listeners;
  for (const auto& [who_and_what, rating] : given_) {
    const std::string& system = systems_.at(who_and_what.second);
    ratings[system].push_back(rating);
    listeners[system].insert(who_and_what.first);
  }
  Json systems = Json::object();
  for (const auto& [system, values] : ratings) {
    const auto count = static_cast<double>(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (const double value : values) squares += (value - mean) * (value - mean);
    const Json interval = count < 2 ? Json()
                                    : Json(quantile(boost::math::students_t(count - 1), 0.975) *
                                           std::sqrt(squares / (count - 1) / count));
    systems[system] = {{"mos", mean},
                       {"interval", interval},
                       {"ratings", values.size()},
                       {"listeners", listeners[system].size()}};
  }
  return {{"systems", systems}};
}

}  // namespace kobushi
