#include "plot/table.h"

#include <algorithm>

#include "base/error.h"
#include "base/table.h"
#include "base/text.h"
#include "plot/chart.h"

namespace kobushi {
namespace {

constexpr size_t kMostColumns = 13;
constexpr size_t kMostNames = 500;

bool counts_epochs(const ChartTable& table) {
  if (table.values.size() != 2 || !table.labels.empty()) return false;
  double next = 0;
  return std::ranges::all_of(table.values[0], [&](double epoch) { return epoch == next++; }) &&
         std::ranges::max(table.values[1]) <= 1;
}

std::string draw_dots(const ChartTable& table, const Picture& picture) {
  std::vector<std::string> names;
  for (const std::string& label : table.labels) {
    if (std::ranges::count(names, label) == 0) names.push_back(label);
    if (names.size() > kMostNames)
      throw Error("{}: has more than the limit of {} names", table.name, kMostNames);
  }
  double left = room_for(names, picture);
  const double bottom = row_y(names.size()) - kLine / 2;
  Canvas canvas(picture, bottom + 1.5 * kLine);
  for (size_t i = 0; i < names.size(); ++i) canvas.text(names[i], {left, row_y(i)}, 1, left - 2);
  const double panel = (picture.width - left) / static_cast<double>(table.values.size());
  for (size_t column = 0; column < table.values.size(); ++column, left += panel) {
    const Axis x = axis_for(table.values[column], left + kMargin, left + panel - kMargin);
    canvas.text(table.columns[column], {left + panel / 2, 0.7 * kLine}, 0.5, panel);
    for (size_t i = 0; i < names.size(); ++i) canvas.fill({x.from, row_y(i) - 10, x.to - x.from, 20}, kPaper);
    draw_grid(canvas, x, 1.5 * kLine, bottom);
    for (size_t row = 0; row < table.labels.size(); ++row)
      canvas.dot({x.at(table.values[column][row]),
                  row_y(std::ranges::find(names, table.labels[row]) - names.begin())},
                 kPalette[0]);
  }
  return canvas.finish();
}

Chart chart_of(const std::vector<ChartTable>& tables) {
  Chart chart{.x_label = tables[0].columns[0]};
  for (const ChartTable& table : tables) {
    for (size_t column = 1; column < table.values.size(); ++column) {
      const std::string& heading = table.columns[column];
      Series& curve = chart.curves.emplace_back(
          Series{tables.size() == 1 && !heading.empty() ? heading : table.name + ' ' + heading});
      for (size_t row = 0; row < table.values[0].size(); ++row)
        curve.points.push_back({table.values[0][row], table.values[column][row]});
    }
  }
  return chart;
}

}  // namespace

ChartTable parse_chart_table(std::string_view text, const std::string& name) {
  const std::vector<Row> rows = parse_table(text);
  const auto is_number = [](const std::string& cell) { return parse_number(cell).has_value(); };
  const auto first = std::ranges::find_if(rows, [&](const Row& row) {
    return row.cells.size() > 1 && std::ranges::any_of(row.cells, is_number);
  });
  if (first == rows.end()) throw Error("is neither a stream nor a table with numbers");
  const std::span body(first, rows.end());
  const size_t width = first->cells.size();
  if (width > kMostColumns) throw Error("has more than the limit of {} columns", kMostColumns);
  const auto heading = std::find_if(std::reverse_iterator(first), rows.rend(),
                                    [&](const Row& row) { return row.cells.size() >= width; });
  ChartTable table{.name = name};
  for (size_t i = 0; i < width; ++i) {
    const auto numbers = std::ranges::count_if(
        body, [&](const Row& row) { return i < row.cells.size() && is_number(row.cells[i]); });
    if (2 * numbers >= std::ssize(body)) {
      table.columns.push_back(heading == rows.rend() ? "" : heading->cells[i]);
      table.values.emplace_back();
      for (const Row& row : body) table.values.back().push_back(row.number(i));
    } else if (table.labels.empty() && !first->cells[i].empty()) {
      for (const Row& row : body) table.labels.push_back(row.text(i));
    }
  }
  if (table.values.size() < (table.labels.empty() ? 2 : 1))
    throw Error("needs a column of numbers, and another or one of names");
  if (heading == rows.rend() && counts_epochs(table)) table.columns = {"epoch", "p"};
  return table;
}

std::string draw_tables(const std::vector<ChartTable>& tables, const Picture& picture) {
  if (std::ranges::all_of(tables, [](const ChartTable& table) { return table.labels.empty(); }))
    return draw_charts({chart_of(tables)}, picture);
  if (tables.size() > 1) throw Error("a table whose rows have names is drawn alone");
  return draw_dots(tables[0], picture);
}

}  // namespace kobushi
