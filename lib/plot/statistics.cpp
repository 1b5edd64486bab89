#include "plot/statistics.h"

#include <algorithm>

#include "events/statistics.h"
#include "plot/chart.h"

namespace kobushi {
namespace {

// From 0 to the largest `figure` of any class.
Axis axis_of(const Json& classes, const char* figure, double from, double to) {
  std::vector<double> values = {0};
  for (const Json& spread : classes) values.push_back(spread.at(figure));
  Axis axis = axis_for(values, from, to);
  axis.low = 0;
  return axis;
}

void draw_classes(Canvas& canvas, const Json& classes, const std::vector<std::string>& names, double left,
                  double right) {
  const double middle = (left + right) / 2;
  const Axis count = axis_of(classes, "count", left + kMargin, middle - 3 * kMargin);
  const Axis length = axis_of(classes, "max", middle + kMargin, right);
  for (const auto& [axis, title] :
       {std::pair(count, "count"), {length, "length (s): range, quartiles and median"}}) {
    canvas.text(title, {axis.from, 0.7 * kLine}, 0, axis.to - axis.from);
    draw_grid(canvas, axis, 1.5 * kLine, row_y(names.size()) - kLine / 2);
  }
  for (size_t row = 0; row < names.size(); ++row) {
    const Json& spread = classes[names[row]];
    const double y = row_y(row);
    const auto x = [&](const char* figure) { return length.at(spread.at(figure)); };
    canvas.text(names[row], {left, y}, 1, left - 2);
    canvas.fill({count.from, y - 7, count.at(spread["count"]) - count.from, 14}, kPalette[0]);
    canvas.text(std::format("{:.0f}", spread["count"].get<double>()), {count.at(spread["count"]) + 5, y});
    canvas.line({{x("min"), y}, {x("max"), y}}, kInk);
    canvas.fill({x("q1"), y - 7, x("q3") - x("q1"), 14}, kPalette[4]);
    canvas.line({{x("median"), y - 7}, {x("median"), y + 7}}, kInk, 2);
  }
}

// The darker a cell, the larger its share of the singer's events.
void draw_singers(Canvas& canvas, const Json& singers, const std::vector<std::string>& names, double left,
                  double right, size_t row) {
  const double width = (right - left - kMargin) / static_cast<double>(names.size());
  const auto cell = [&](size_t column) {
    return Box{left + kMargin + width * static_cast<double>(column), row_y(row) - 10, width - 2, 20};
  };
  for (size_t column = 0; column < names.size(); ++column)
    canvas.text(names[column], cell(column).centre(), 0.5, width);
  for (const auto& [singer, counts] : singers.items()) {
    canvas.text(singer, {left, row_y(++row)}, 1, left - 2);
    double all = 0;
    for (const double count : counts) all += count;
    for (size_t column = 0; column < names.size(); ++column) {
      const double count = counts.value(names[column], 0.0);
      canvas.fill(cell(column), blend(kPaper, kPalette[4], std::clamp(count / std::max(all, 1.0), 0.0, 1.0)));
      canvas.text(std::format("{:.0f}", count), cell(column).centre(), 0.5, width);
    }
  }
}

}  // namespace

std::string draw_statistics(const Json& statistics, const Picture& picture) {
  if (!statistics.contains("classes") || !statistics.contains("unknown_durations"))
    throw Error("is JSON, but neither a training log nor from tech-stats --json");
  const std::vector<std::string> names = classes_by_count(statistics);
  if (names.empty()) throw Error("has no events to draw");
  std::vector<std::string> rows = names;
  for (const auto& singer : statistics.at("singers").items()) rows.push_back(singer.key());
  Canvas canvas(picture, row_y(rows.size() + 3));
  const double left = room_for(rows, picture);
  draw_classes(canvas, statistics["classes"], names, left, picture.width - kMargin);
  draw_singers(canvas, statistics["singers"], names, left, picture.width - kMargin, names.size() + 2);
  return canvas.finish();
}

}  // namespace kobushi
