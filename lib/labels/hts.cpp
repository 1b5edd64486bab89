#include "labels/hts.h"

#include <algorithm>

#include "base/error.h"
#include "base/table.h"
#include "base/text.h"

namespace kobushi {
namespace {

// 10 ms in units of 100 ns, and more than a day in seconds: no song ends near it in either unit.
constexpr double kUnitThreshold = 100'000;
constexpr Ticks kToleratedOverlap = kTicksPerSecond / 100;

// A full-context label reads "...^before-phoneme+after=...".
std::string phoneme_of(const std::string& label) {
  const size_t minus = label.find('-');
  const size_t plus = label.find('+', minus);
  return plus == std::string::npos ? label : label.substr(minus + 1, plus - minus - 1);
}

}  // namespace

std::vector<Label> parse_phoneme_labels(std::string_view text) {
  // Full-context labels hold every separator, so they are cut off before the table is read.
  std::string short_lines;
  for (const std::string_view line : lines_of(text)) {
    short_lines +=
        std::string(line.find("/A:") == std::string_view::npos ? line : line.substr(0, line.find('='))) +
        '\n';
  }
  std::vector<Row> rows = parse_table(short_lines);
  take_heading(rows);
  if (rows.empty()) throw Error("has no 'start end phoneme' lines");
  const bool in_seconds =
      std::ranges::all_of(rows, [](const Row& row) { return row.number(1) < kUnitThreshold; });
  std::vector<Label> labels;
  for (const Row& row : rows) {
    const auto time = [&](size_t column) {
      const double ticks = row.number(column) * (in_seconds ? kTicksPerSecond : 1);
      if (ticks < 0 || ticks > kMaxTicks)
        throw Error("line {}: the time {} is out of range", row.line, row.text(column));
      return std::llround(ticks);
    };
    Label label{.start = time(0), .end = time(1), .text = phoneme_of(row.text(2))};
    if (label.end < label.start) throw Error("line {}: '{}' ends before it starts", row.line, label.text);
    if (!labels.empty() && label.start < labels.back().end) {
      if (label.start < labels.back().end - kToleratedOverlap) {
        throw Error("line {}: '{}' starts before the label above it ends", row.line, label.text);
      }
      label.start = labels.back().end;
      label.end = std::max(label.start, label.end);
    }
    labels.push_back(std::move(label));
  }
  return labels;
}

std::string phoneme_label_text(const std::vector<Label>& labels) {
  std::string text;
  for (const Label& label : labels)
    text += std::format("{} {} {}\n", label.start, label.end, table_cell(label.text, ' '));
  return text;
}

std::vector<Label> read_phoneme_labels(const std::string& path) {
  return parse_text_file(Input(path), parse_phoneme_labels);
}

}  // namespace kobushi
