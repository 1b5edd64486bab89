#include "plot/chart.h"

#include <algorithm>
#include <format>

#include "base/error.h"

namespace kobushi {
namespace {

constexpr double kNarrowestChart = 420;
constexpr size_t kFewPoints = 60;  // up to so many are marked
constexpr double kLargestNumber = 1e100;

Colour colour_of(const std::string& name, const std::vector<std::string>& names) {
  const size_t index = std::ranges::find(names, name) - names.begin();
  const size_t round = index / kPalette.size();  // each is paler
  return blend(kPalette[index % kPalette.size()], kWhite, 1 - 1 / (1 + static_cast<double>(round)));
}

// Where each entry of the legend starts, in lines that fit the picture.
std::vector<Point> legend_places(const std::vector<std::string>& names, const Picture& picture) {
  std::vector<Point> places;
  Point next{kMargin, 0.7 * kLine};
  for (const std::string& name : names) {
    const double width = Lettering(name).width() + 2 * kMargin;
    if (next.x + width > picture.width && next.x > kMargin) next = {kMargin, next.y + kLine};
    places.push_back(next);
    next.x += width;
  }
  return places;
}

void draw_chart(Canvas& canvas, const Chart& chart, const Box& box, const std::vector<std::string>& names) {
  std::vector<double> xs, ys;
  for (const Series& curve : chart.curves) {
    for (const Point& point : curve.points) {
      xs.push_back(point.x);
      ys.push_back(point.y);
    }
  }
  const Axis x = axis_for(xs, box.x + 4 * kMargin, box.x + box.width - kMargin);
  const Axis y = axis_for(ys, box.y + box.height - 2 * kLine, box.y + kLine);
  draw_grid(canvas, x, y.to, y.from);
  for (const double tick : y.ticks(35)) {
    canvas.line({{x.from, y.at(tick)}, {x.to, y.at(tick)}}, kGrid);
    canvas.text(std::format("{:g}", tick), {x.from - 6, y.at(tick)}, 1);
  }
  canvas.text(chart.title, {x.from, box.y + kLine / 2}, 0, x.to - x.from);
  canvas.text(chart.x_label, {(x.from + x.to) / 2, box.y + box.height - kLine / 2}, 0.5, x.to - x.from);
  for (Series curve : chart.curves) {
    const Colour colour = colour_of(curve.name, names);
    for (Point& point : curve.points) {
      point = {x.at(point.x), y.at(point.y)};
      if (curve.points.size() <= kFewPoints) canvas.dot(point, colour, 2.5);
    }
    canvas.line(curve.points, colour, 1.5);
  }
}

}  // namespace

Axis axis_for(const std::vector<double>& values, double from, double to) {
  const auto [low, high] = std::ranges::minmax(values);
  if (std::max(-low, high) > kLargestNumber) throw Error("a number is too large to draw");
  const double spare = std::max(0.06 * (high - low),
                                low == high ? 0.1 * std::abs(high) + 0.1 : 1e-6 * (std::abs(high) + 1e-9));
  return {.low = low - spare, .high = high + spare, .from = from, .to = to};
}

void draw_grid(Canvas& canvas, const Axis& x, double top, double bottom) {
  for (const double tick : x.ticks(70)) {
    canvas.line({{x.at(tick), top}, {x.at(tick), bottom}}, kGrid);
    canvas.text(std::format("{:g}", tick), {x.at(tick), bottom + kLine / 2}, 0.5);
  }
}

double room_for(const std::vector<std::string>& names, const Picture& picture) {
  double widest = 0;
  for (const std::string& name : names)
    widest = std::max(widest, Lettering(name, picture.width / 3.0).width());
  return widest + kMargin;
}

std::string draw_charts(const std::vector<Chart>& charts, const Picture& picture) {
  std::vector<std::string> names;
  for (const Chart& chart : charts) {
    for (const Series& curve : chart.curves) {
      if (std::ranges::count(names, curve.name) == 0) names.push_back(curve.name);
    }
  }
  const std::vector<Point> legend = legend_places(names, picture);
  const double top = legend.back().y + kLine / 2;
  const auto count = static_cast<double>(charts.size());
  const double columns = std::clamp(std::floor(picture.width / kNarrowestChart), 1.0, count);
  const double width = picture.width / columns;
  const double height = std::min(0.4 * width, 600.0) + 3 * kLine;
  Canvas canvas(picture, top + height * std::ceil(count / columns));
  for (size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) continue;
    canvas.dot(legend[i], colour_of(names[i], names));
    canvas.text(names[i], {legend[i].x + 10, legend[i].y});
  }
  for (double i = 0; const Chart& chart : charts) {
    draw_chart(canvas, chart,
               {width * std::fmod(i, columns), top + height * std::floor(i / columns), width, height}, names);
    ++i;
  }
  return canvas.finish();
}

}  // namespace kobushi
