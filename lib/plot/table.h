// Tables as charts.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "plot/canvas.h"

namespace kobushi {

struct ChartTable {
  std::string name;
  std::vector<std::string> labels;          // the first column of names, if there is one
  std::vector<std::vector<double>> values;  // the columns of numbers
  std::vector<std::string> columns;         // their headings, which may be empty
};

// Two columns without headings, the first of which counts from 0, are p-schedule's.
ChartTable parse_chart_table(std::string_view text, const std::string& name);

// Tables of numbers become curves over their first column, all in one chart. A table whose rows have names
// becomes a panel of dots for each column, where rows of one name share a line.
std::string draw_tables(const std::vector<ChartTable>& tables, const Picture& picture);

}  // namespace kobushi
