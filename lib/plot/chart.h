// Curves over axes, and what all charts share.
#pragma once

#include <string>
#include <vector>

#include "plot/axis.h"
#include "plot/canvas.h"

namespace kobushi {

constexpr double kLine = 22;  // from one row of text to the next
constexpr double kMargin = 16;

// The middle of a named row, below a line of headings.
inline double row_y(size_t row) { return kLine * (static_cast<double>(row) + 2); }

// From `from` to `to` in pixels, a little longer than `values` need.
Axis axis_for(const std::vector<double>& values, double from, double to);

// Upright lines from `top` to `bottom`, with their values below.
void draw_grid(Canvas& canvas, const Axis& x, double top, double bottom);

// The room that `names` need to the left of a chart.
double room_for(const std::vector<std::string>& names, const Picture& picture);

struct Series {
  std::string name;  // curves of one name have one colour
  std::vector<Point> points;
};

struct Chart {
  std::string title;
  std::string x_label;
  std::vector<Series> curves;
};

// In rows, under one legend.
std::string draw_charts(const std::vector<Chart>& charts, const Picture& picture);

}  // namespace kobushi
