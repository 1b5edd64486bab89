// Text tables as editors and spreadsheets save them.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace kobushi {

struct Row {
  size_t line = 0;                 // counted from 1
  std::vector<std::string> cells;  // trimmed and unquoted; empty cells at the end are dropped

  bool spaced = false;  // whether spaces separated them, and so may have cut a text in two

  // These throw, naming the line.
  const std::string& text(size_t column) const;
  double number(size_t column) const;
};

// Unless it is given, the separator is a tab, semicolon, comma, bar or run of spaces: the first of these that
// most lines hold. Empty rows, "#" comments and Excel's "sep=" line are skipped.
std::vector<Row> parse_table(std::string_view text, char separator = '\0');

// Takes the title and header rows, which are those above the first that starts with a number or has two, out
// of `rows`.
std::vector<Row> take_heading(std::vector<Row>& rows);

// `text` as a cell: quoted where it must be, and behind an apostrophe where a spreadsheet would run it.
// `parse_table` undoes both.
std::string table_cell(std::string_view text, char separator = '\t');

// Rows as columns padded with spaces, for people: the first flush left, the others flush right.
std::string align_columns(const std::vector<std::vector<std::string>>& rows);

}  // namespace kobushi
