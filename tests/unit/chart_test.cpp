#include "plot/table.h"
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

}  // namespace
}  // namespace kobushi
