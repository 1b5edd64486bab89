#include "base/table.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"

namespace kobushi {
namespace {

constexpr size_t kLinesToSample = 200;

bool is_remark(std::string_view line) {
  constexpr std::array kFailedFormulas = {"#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"};
  const bool is_comment =
      line.starts_with('#') &&
      std::ranges::none_of(kFailedFormulas, [&](const char* mark) { return line.starts_with(mark); });
  return is_comment || line.starts_with("sep=") || line.starts_with("```");
}

bool looks_like_formula(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
  return text.find_first_of("=+-@") == 0;
}

// "0,5 1,5 a" holds commas, but all are inside numbers that spaces separate.
bool has_only_decimal_commas(std::string_view line) {
  const std::vector<std::string> words = split(line);
  return words.size() > 1 && std::ranges::all_of(words, [](const std::string& word) {
           return word.find(',') == std::string::npos || (word.back() != ',' && parse_number(word));
         });
}

char find_separator(std::string_view text) {
  std::vector<std::string> lines = split(text.substr(0, 1 << 16), "\n");
  std::erase_if(lines, [](const std::string& line) { return trim(line).empty() || is_remark(line); });
  lines.resize(std::min(lines.size(), kLinesToSample));
  const auto lines_with = [&](char separator) {
    return std::ranges::count_if(lines, [&](const std::string& line) {
      return (separator == ' ' ? trim(line) : line).find(separator) != std::string::npos &&
             (separator != ',' || !has_only_decimal_commas(line));
    });
  };
  const char most = std::ranges::max(std::string_view("\t;,|"), {}, lines_with);
  for (const char separator : std::string_view("\t;,|")) {
    if (2 * lines_with(separator) > std::ssize(lines)) return separator;
  }
  return lines_with(most) > 0 && lines_with(most) >= lines_with(' ') ? most : ' ';
}

class RowParser {
 public:
  RowParser(std::string_view text, char separator)
      : rest_(text), separator_(separator == '\0' ? find_separator(text) : separator) {}

  bool done() const { return rest_.empty(); }

  Row next() {
    Row row{.line = line_, .spaced = separator_ == ' '};
    if (is_remark(rest_)) take_until("\n");
    do {
      row.cells.push_back(cell());
    } while (!done() && take(1) != "\n");
    ++line_;
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    return row;
  }

 private:
  std::string_view take(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view take_until(std::string_view stops) { return take(rest_.find_first_of(stops)); }

  std::string quoted() {
    const size_t opened = line_;
    std::string text;
    while (rest_.starts_with('"')) {
      take(1);
      text += take_until("\"");
      if (take(1).empty()) throw Error("line {}: a quote is never closed", opened);
      if (rest_.starts_with('"')) text += '"';
    }
    line_ += std::ranges::count(text, '\n');
    return text;
  }

  std::string cell() {
    take(rest_.find_first_not_of(separator_ == ' ' ? " \t" : " "));
    std::string text = quoted();
    text += trim(take_until(std::string{'\n', separator_, separator_ == ' ' ? '\t' : separator_}));
    return text.starts_with('\'') && looks_like_formula(text) ? text.substr(1) : text;
  }

  std::string_view rest_;
  char separator_;
  size_t line_ = 1;
};

}  // namespace

const std::string& Row::text(size_t column) const {
  if (column >= cells.size()) throw Error("line {}: column {} is missing", line, column + 1);
  return cells[column];
}

double Row::number(size_t column) const {
  if (const auto value = parse_number(text(column))) return *value;
  throw Error("line {}: '{}' in column {} is not a number", line, text(column), column + 1);
}

std::vector<Row> parse_table(std::string_view text, char separator) {
  std::vector<Row> rows;
  for (RowParser parser(text, separator); !parser.done();) {
    if (Row row = parser.next(); !row.cells.empty()) rows.push_back(std::move(row));
  }
  // A spreadsheet that starts in column B has empty cells at the front of every row.
  ptrdiff_t blank = std::ssize(text);
  for (const Row& row : rows)
    blank = std::min(blank, std::ranges::find_if_not(row.cells, &std::string::empty) - row.cells.begin());
  for (Row& row : rows) row.cells.erase(row.cells.begin(), row.cells.begin() + blank);
  return rows;
}

std::vector<Row> take_heading(std::vector<Row>& rows) {
  const auto body = std::ranges::find_if(rows, [](const Row& row) {
    return parse_number(row.cells[0]) || std::ranges::count_if(row.cells, [](const std::string& cell) {
                                           return parse_number(cell).has_value();
                                         }) >= 2;
  });
  std::vector<Row> heading(rows.begin(), body);
  rows.erase(rows.begin(), body);
  return heading;
}

std::string table_cell(std::string_view text, char separator) {
  std::string cell = (looks_like_formula(text) ? "'" : "") + printable(text);
  if (!is_remark(cell) && cell.find_first_of(std::string{'"', separator}) == std::string::npos) return cell;
  return '"' + replace_all(cell, "\"", "\"\"") + '"';
}

std::string align_columns(const std::vector<std::vector<std::string>>& rows) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], code_points(row[i]).size());
  }
  std::string text;
  for (const auto& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = printable(row[i]);
      text += i == 0 ? std::format("{:<{}}", cell, widths[i]) : std::format("  {:>{}}", cell, widths[i]);
    }
    text += '\n';
  }
  return text;
}

}  // namespace kobushi
