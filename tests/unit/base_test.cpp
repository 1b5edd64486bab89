#include "base/keyed_folder.h"
#include "base/parallel.h"
#include "base/table.h"
#include "support.h"

namespace kobushi {
namespace {

using Cells = std::vector<std::vector<std::string>>;

Cells cells_of(std::string_view bytes) {
  std::vector<Row> rows = parse_table(decode_text(bytes));
  take_heading(rows);
  Cells cells;
  for (const Row& row : rows)
    cells.push_back({std::format("{}", row.number(0)), std::format("{}", row.number(1)), row.text(2)});
  return cells;
}

TEST(Table, ReadsTheSameHoweverItWasSaved) {
  const Cells expected = {{"0.5", "1.25", "a"}, {"2", "3", "b"}};
  for (const char* text :
       {"0.5\t1.25\ta\n2\t3\tb\n", "0.5,1.25,a\r\n2,3,b", "0,5;1,25;a\r2;3;b\r",
        "  0.5   1.25 a\n\n2 3\tb \n", "0,5 1,25 a\n2 3 b\n",
        "\xEF\xBB\xBFsep=;\nMy take;;\n;;\nStart;End;Name\n0.5;1.25;\"a\";\n2;3;b;\n;;\n",
        "# made, by hand\n0.5, 1.25, a\n2, 3, b\n", ",0.5,1.25,a\n,2,3,b\n", "\"0,5\",\"1,25\",a\n2,3,b\n"}) {
    EXPECT_EQ(cells_of(text), expected) << text;
  }
  EXPECT_EQ(cells_of(std::string("\xFF\xFE\x31\0\t\0\x32\0\t\0\x42\x30", 12)), (Cells{{"1", "2", "あ"}}));
}

TEST(Table, NamesTheLineAtFault) {
  EXPECT_TRUE(fails_with("line 3: 'x' in column 2", [] { cells_of("1 2 a\n\n3 x b\n"); }));
  EXPECT_TRUE(fails_with("line 2: '#REF!'", [] { cells_of("1,2,a\n#REF!,4,b\n"); }));
  EXPECT_TRUE(fails_with("line 2: a quote is never closed", [] { cells_of("1,2,a\n3,4,\"b\n"); }));
  EXPECT_TRUE(fails_with("line 2: not UTF-8", [] { cells_of("1 2 a\n3 4 \x82\xA0\n"); }));
}

TEST(Table, CellsStayTextAndComeBack) {
  EXPECT_EQ(table_cell("=1+1"), "'=1+1");
  for (const std::string text : {"=cmd()", "'=x", "'tis", "say \"la\", then", "#1", "-", "歌"}) {
    for (const char separator : {'\t', ','}) {
      EXPECT_EQ(parse_table(table_cell(text, separator) + separator + "1\n").at(0).text(0), text);
    }
  }
}

TEST(Table, SurvivesDamage) { survives_damage("start,end,name\n0.5,1.25,\"a, b\"\n2,3,c\n", cells_of); }

TEST(JsonText, AnIntegerMustBeWholeAndFit) {
  EXPECT_EQ(parse_json("300.0").get<int>(), 300);
  EXPECT_EQ(parse_json("9223372036854775807").get<int64_t>(), INT64_MAX);
  for (const char* text : {"4294967596", "3e111", "300.7", "-2147483649"})
    EXPECT_TRUE(fails_with("not a whole number", [&] { return parse_json(text).get<int>(); })) << text;
  EXPECT_TRUE(fails_with("not a whole number", [] { return parse_json("[-1]").get<std::vector<size_t>>(); }));
}

TEST(JsonText, RefusesDeepNesting) {
  EXPECT_TRUE(fails_with("nested", [] { parse_json(std::string(100000, '[')); }));
  EXPECT_EQ(parse_json('"' + std::string(100, '[') + '"').get<std::string>().size(), 100);
}

TEST(Output, LeavesAnOldFileAloneUntilCommit) {
  const std::string path = scratch_file("kept.txt", "old");
  {
    Output output(path, Output::Content::kText);
    output.write("new");
    output.flush();
  }
  EXPECT_EQ(bytes_in(path), "old");
  for (const auto& entry : std::filesystem::directory_iterator(scratch_path("")))
    EXPECT_FALSE(is_partial_output(entry));
}

TEST(KeyedFolder, RefusesKeysThatLeaveOrRepeat) {
  KeyedFolder folder(scratch_path("keyed"));
  EXPECT_EQ(folder.claim("..", ".wav"), scratch_path("keyed/...wav"));
  EXPECT_TRUE(fails_with("twice", [&] { folder.claim("..", ".wav"); }));
  EXPECT_TRUE(fails_with("cannot name", [&] { folder.claim("../x", ".wav"); }));
}

TEST(OrderedPool, KeepsOrderAndPassesErrorsOn) {
  std::vector<int> seen;
  OrderedPool<int> pool(4, [&](int value) { seen.push_back(value); });
  for (int i = 0; i < 200; ++i) pool.submit([i] { return i; });
  pool.finish();
  EXPECT_EQ(seen.size(), 200);
  EXPECT_TRUE(std::ranges::is_sorted(seen));
  EXPECT_TRUE(fails_with("broken", [&] {
    pool.submit([]() -> int { throw Error("broken"); });
    pool.finish();
  }));
}

}  // namespace
}  // namespace kobushi
