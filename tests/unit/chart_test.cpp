#include "events/statistics.h"
#include "plot/statistics.h"
#include "plot/table.h"
#include "plot/training.h"
#include "support.h"

namespace kobushi {
namespace {

TEST(Chart, TakesNamesHeadingsAndNumbers) {
  const ChartTable table = parse_chart_table("Results\nMCD;system;note\n5,1;ours;new\n6;theirs\n", "");
  EXPECT_EQ(table.labels, (std::vector<std::string>{"ours", "theirs"}));
  EXPECT_EQ(table.columns, std::vector<std::string>{"MCD"});
  EXPECT_EQ(table.values, (std::vector<std::vector<double>>{{5.1, 6}}));
}

TEST(Chart, DamagedTablesAreDrawnOrRefusedCleanly) {
  for (const char* sample : {"system,MCD\nours,5.1\nours,5.3\ntheirs,6\n", "0\t0\n1\t0.5\n2\t1\n"})
    survives_damage(sample, [](const std::string& text) {
      return draw_tables({parse_chart_table(text, "p")}, {.width = 200});
    });
}

TEST(Chart, DamagedLogsAreDrawnOrRefusedCleanly) {
  const std::string log = R"({"phase":"train","step":1,"loss":0.5}
{"phase":"validation","step":10,"score":25}
)";
  survives_damage(log, [](const std::string& text) {
    TrainingCurves curves;
    curves.add("run", text);
    draw_charts(curves.charts(), {.width = 200, .format = "svg"});
  });
}

TEST(Chart, DamagedStatisticsAreDrawnOrRefusedCleanly) {
  const Recording recording{.key = "ann_1", .events = {{1, 2, "vibrato"}, {3, 3.25, "drop"}}};
  survives_damage(dump_json(technique_statistics({recording}, Singers(""))), [](const std::string& text) {
    at_place("statistics", [&] { draw_statistics(parse_json(text), {.width = 200, .format = "svg"}); });
  });
}

}  // namespace
}  // namespace kobushi
