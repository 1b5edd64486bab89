#include "plot/chart.h"

#include <algorithm>
#include <array>
#include <span>

#include "base/error.h"
#include "base/table.h"
#include "base/text.h"
#include "plot/axis.h"
#include "plot/canvas.h"

namespace kobushi {
namespace {

constexpr size_t kMostColumns = 13;
constexpr size_t kMostNames = 500;
constexpr double kLine = 22;
constexpr double kMargin = 16;
constexpr Colour kGrid = 0xE0E0E0;
// Okabe and Ito's, which colour-blind readers can tell apart.
constexpr std::array<Colour, 7> kColours = {0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7,
                                            0x56B4E9, 0xD55E00, 0x000000};

// From `from` to `to` in pixels, a little longer than `values` need.
Axis axis_for(const std::vector<double>& values, double from, double to) {
  const auto [low, high] = std::ranges::minmax(values);
  const double spare = std::max(0.06 * (high - low), 1e-6 * (std::abs(high) + 1));
  return {.low = low - spare, .high = high + spare, .from = from, .to = to};
}

void draw_grid(Canvas& canvas, const Axis& x, double top, double bottom) {
  for (const double tick : x.ticks(70)) {
    canvas.line({{x.at(tick), top}, {x.at(tick), bottom}}, kGrid);
    canvas.text(std::format("{:g}", tick), {x.at(tick), bottom + kLine / 2}, 0.5);
  }
}

std::string dots_png(const ChartTable& table, int width) {
  std::vector<std::string> names;
  double left = 0;
  for (Canvas ruler(1, 1); const std::string& label : table.labels) {
    if (std::ranges::count(names, label) > 0) continue;
    if (names.size() == kMostNames)
      throw Error("{}: has more than the limit of {} names", table.name, kMostNames);
    left = std::clamp(ruler.text_width(names.emplace_back(label)) + kMargin, left, width / 2.0);
  }
  const auto y_of = [](ptrdiff_t line) { return kLine * (static_cast<double>(line) + 2); };
  const double bottom = y_of(std::ssize(names)) - kLine / 2;
  Canvas canvas(width, static_cast<int>(bottom + 1.5 * kLine));
  for (ptrdiff_t i = 0; i < std::ssize(names); ++i) canvas.text(names[i], {left, y_of(i)}, 1);
  const double panel = (width - left) / static_cast<double>(table.values.size());
  for (size_t column = 0; column < table.values.size(); ++column, left += panel) {
    const Axis x = axis_for(table.values[column], left + kMargin, left + panel - kMargin);
    canvas.text(table.columns[column], {left + panel / 2, 0.7 * kLine}, 0.5);
    for (ptrdiff_t i = 0; i < std::ssize(names); ++i)
      canvas.fill({x.from, y_of(i) - 10, x.to - x.from, 20}, 0xF7F7F7);
    draw_grid(canvas, x, 1.5 * kLine, bottom);
    for (size_t row = 0; row < table.labels.size(); ++row)
      canvas.dot({x.at(table.values[column][row]),
                  y_of(std::ranges::find(names, table.labels[row]) - names.begin())},
                 kColours[0]);
  }
  return canvas.png();
}

std::string curves_png(const std::vector<ChartTable>& tables, int width) {
  std::vector<double> xs, ys;
  for (const ChartTable& table : tables) {
    for (size_t column = 0; column < table.values.size(); ++column)
      std::ranges::copy(table.values[column], std::back_inserter(column == 0 ? xs : ys));
  }
  const double height = std::min(0.4 * width, 600.0) + 3 * kLine;
  const Axis x = axis_for(xs, 60, 0.8 * width);
  const Axis y = axis_for(ys, height - 2 * kLine, kMargin);
  Canvas canvas(width, static_cast<int>(height));
  draw_grid(canvas, x, y.to, y.from);
  for (const double tick : y.ticks(35)) {
    canvas.line({{x.from, y.at(tick)}, {x.to, y.at(tick)}}, kGrid);
    canvas.text(std::format("{:g}", tick), {x.from - 6, y.at(tick)}, 1);
  }
  canvas.text(tables[0].columns[0], {(x.from + x.to) / 2, height - kLine / 2}, 0.5);
  size_t drawn = 0;
  for (const ChartTable& table : tables) {
    for (size_t column = 1; column < table.values.size(); ++column, ++drawn) {
      std::vector<Point> points;
      for (size_t row = 0; row < table.values[0].size(); ++row)
        points.push_back({x.at(table.values[0][row]), y.at(table.values[column][row])});
      const Colour colour = kColours[drawn % kColours.size()];
      const Point key{x.to + kMargin, kMargin + kLine * (static_cast<double>(drawn) + 0.5)};
      canvas.line(points, colour, 2);
      canvas.dot(key, colour);
      const std::string& heading = table.columns[column];
      canvas.text(tables.size() == 1 && !heading.empty() ? heading : table.name + ' ' + heading,
                  {key.x + 10, key.y});
    }
  }
  return canvas.png();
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
      for (const Row& row : body) {
        if (std::abs(table.values.back().emplace_back(row.number(i))) > 1e100)
          throw Error("line {}: a number is too large to draw", row.line);
      }
    } else if (table.labels.empty() && !first->cells[i].empty()) {
      for (const Row& row : body) table.labels.push_back(row.text(i));
    }
  }
  if (table.values.size() < (table.labels.empty() ? 2 : 1))
    throw Error("needs a column of numbers, and another or one of names");
  return table;
}

std::string chart_png(const std::vector<ChartTable>& tables, int width) {
  if (std::ranges::all_of(tables, [](const ChartTable& table) { return table.labels.empty(); }))
    return curves_png(tables, width);
  if (tables.size() > 1) throw Error("a table whose rows have names is drawn alone");
  return dots_png(tables[0], width);
}

}  // namespace kobushi
