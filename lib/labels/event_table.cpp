#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/table.h"
#include "base/text.h"
#include "labels/formats.h"

namespace kobushi {
namespace {

struct Columns {
  std::optional<size_t> file, singer, onset, offset, duration, label;
  std::map<std::string, size_t> values;
  double seconds_per_unit = 1;
};

bool is_number(const Row& row, size_t column) {
  return column < row.cells.size() && parse_number(row.cells[column]);
}

// What a header's names mean, if the row is one.
std::optional<Columns> columns_named(const Row& row) {
  static const std::vector<std::pair<std::optional<size_t> Columns::*, std::vector<std::string>>> meanings = {
      {&Columns::file, split("filename file key audio audiofile path song songid recording clip")},
      {&Columns::singer, split("singer singerid singername artist speaker")},
      {&Columns::onset, split("onset start begin time from starttime begintime onsettime eventonset tmin")},
      {&Columns::offset, split("offset end stop to endtime offsettime eventoffset tmax")},
      {&Columns::duration, split("duration dur length")},
      {&Columns::label, split("eventlabel label technique class event tag text annotation type name")}};
  Columns columns;
  std::vector<std::string> names;
  for (const std::string& cell : row.cells) {
    std::vector<std::string> words = split(lower(cell), " _-.()[]");
    if (words.size() > 1 && words.back() == "ms") columns.seconds_per_unit = 0.001;
    if (words.size() > 1 && std::ranges::count(split("s sec secs seconds ms"), words.back()) > 0)
      words.pop_back();
    names.push_back(join(words, ""));
  }
  if (std::ranges::count(names, "frame") > 0)
    throw Error("line {}: the times are in samples; export them in seconds", row.line);
  for (const auto& [column, words] : meanings) {
    const auto word = std::ranges::find_first_of(words, names);
    if (word != words.end()) columns.*column = std::ranges::find(names, *word) - names.begin();
  }
  for (size_t i = 0; i < names.size(); ++i) {
    if (std::ranges::count(value_names(), names[i]) > 0 && (i != columns.duration || columns.offset))
      columns.values[names[i]] = i;
  }
  return columns.onset && (columns.offset || columns.duration) ? std::optional(columns) : std::nullopt;
}

// Rows that start with three numbers are Sonic Visualiser's "time, value, duration", unless the third is a
// whole number, which is a label, or the first is one, which is a file's name.
Columns columns_of_numbers(std::span<const Row> rows) {
  const auto all = [&](const auto& holds) { return std::ranges::all_of(rows, holds); };
  const auto whole = [](const std::string& cell) {
    return cell.find_first_not_of("0123456789") == std::string::npos;
  };
  const auto is_span = [](const Row& row, size_t first) {
    return row.number(first + 1) >= row.number(first) && row.number(first + 1) < row.number(first) + 60;
  };
  const bool labelled =
      std::ranges::any_of(rows, [](const Row& row) { return row.cells.size() > 3 && !is_number(row, 3); });
  if (all([&](const Row& row) { return row.cells.size() == 3 && whole(row.cells[2]); }))
    return {.onset = 0, .offset = 1, .label = 2};
  if (labelled && all([&](const Row& row) { return whole(row.cells[0]) && is_span(row, 1); }))
    return {.file = 0, .onset = 1, .offset = 2, .label = 3};
  if (all([&](const Row& row) { return is_span(row, 0); })) {
    throw Error(
        "line {}: these may be 'onset offset score' or 'time value duration'; add a header that names the "
        "columns",
        rows[0].line);
  }
  return {.onset = 0, .duration = 2, .label = labelled ? std::optional<size_t>(3) : std::nullopt};
}

// Without a header: [file [scene]] onset offset [label].
Columns columns_by_look(std::span<const Row> rows, size_t onset) {
  if (onset == 0 && std::ranges::all_of(rows, [](const Row& row) { return is_number(row, 2); }))
    return columns_of_numbers(rows);
  return {.file = onset > 0 ? std::optional<size_t>(0) : std::nullopt,
          .onset = onset,
          .offset = onset + 1,
          .label = onset + 2};
}

std::optional<size_t> first_time_column(const Row& row) {
  for (size_t column = 0; column < 3; ++column) {
    if (is_number(row, column) && is_number(row, column + 1)) return column;
  }
  return std::nullopt;
}

bool names_a_file(const Row& row) {
  return row.cells.size() <= 2 && recording_key(row.cells[0]) != row.cells[0] &&
         row.cells[0].find('.') != std::string::npos;
}

// Takes title and header out of `rows`.
Columns take_columns(std::vector<Row>& rows) {
  for (auto row = rows.begin(); row != rows.end(); ++row) {
    if (const std::optional<size_t> onset = first_time_column(*row)) {
      if (row != rows.begin() && std::prev(row)->cells.size() > *onset + 1 &&
          std::prev(row)->cells.size() >= row->cells.size()) {
        throw Error("line {}: is neither an event nor a header with the names onset, offset and label",
                    std::prev(row)->line);
      }
      const Columns columns = columns_by_look({row, rows.end()}, *onset);
      rows.erase(std::remove_if(rows.begin(), row,
                                [&](const Row& above) { return !columns.file || !names_a_file(above); }),
                 row);
      return columns;
    }
    if (const std::optional<Columns> named = columns_named(*row)) {
      rows.erase(rows.begin(), row + 1);
      return *named;
    }
  }
  const auto stranger = std::ranges::find_if_not(rows, names_a_file);
  if (stranger != rows.end())
    throw Error("line {}: expected an onset and an offset in seconds, or a header that names them",
                stranger->line);
  return {.file = 0, .onset = 2};
}

// A spreadsheet's last row of totals has no label, unlike an event of a recording that is called so.
bool is_sum(const Row& row, const Columns& columns) {
  const bool labelled = columns.label && columns.label != 0 && columns.label < row.cells.size();
  return !labelled && std::ranges::count(split("total totals sum 合計"), lower(row.cells[0])) > 0;
}

Event event_in(const Row& row, const Columns& columns, bool label_is_last) {
  Event event{.onset = row.number(*columns.onset) * columns.seconds_per_unit};
  event.offset = columns.offset ? row.number(*columns.offset) * columns.seconds_per_unit
                                : event.onset + row.number(*columns.duration) * columns.seconds_per_unit;
  if (columns.label && *columns.label < row.cells.size()) {
    const auto label = row.cells.begin() + static_cast<ptrdiff_t>(*columns.label);
    // Where spaces separate the columns, "vocal fry" is two cells.
    event.label = label_is_last && row.spaced
                      ? join({label, std::find_if(label + 1, row.cells.end(), parse_number)}, " ")
                      : *label;
  }
  for (const auto& [name, column] : columns.values) {
    if (column < row.cells.size() && !row.cells[column].empty()) event.values[name] = row.number(column);
  }
  try {
    check_times(event);
  } catch (const Error& error) {
    throw Error("line {}: {}", row.line, error.what());
  }
  return event;
}

// DCASE tools expect the name of an audio file, and a key must survive the removal of an extension.
std::string file_cell(const Recording& recording, char separator) {
  return table_cell(recording_key(recording.key) == recording.key ? recording.key : recording.key + ".wav",
                    separator);
}

std::string times_and_label(const Event& event, char separator) {
  return std::format("{1}{0}{2}{0}{3}", separator, seconds_text(event.onset), seconds_text(event.offset),
                     table_cell(event.label, separator));
}

}  // namespace

std::vector<Recording> parse_event_table(std::string_view text) {
  std::vector<Row> rows = parse_table(text);
  std::erase_if(rows, [](const Row& row) { return row.cells[0] == "\\"; });  // Audacity's frequency ranges
  if (rows.empty()) return {Recording()};
  const Columns columns = take_columns(rows);
  if (!rows.empty() && is_sum(rows.back(), columns)) rows.pop_back();
  const bool label_is_last =
      columns.values.empty() && columns.label > std::max({columns.file, columns.singer, columns.onset,
                                                          columns.offset, columns.duration});
  std::vector<Recording> recordings(columns.file ? 0 : 1);
  std::map<std::string, size_t> index;
  for (const Row& row : rows) {
    const auto is_blank = [&](std::optional<size_t> column) {
      return !column || *column >= row.cells.size() || row.cells[*column].empty();
    };
    if (!is_number(row, *columns.onset) && columns_named(row)) continue;  // tables that were joined with cat
    if (columns.file && is_blank(columns.file)) throw Error("line {}: the file's name is missing", row.line);
    if (columns.file && index.try_emplace(row.cells[*columns.file], recordings.size()).second)
      recordings.push_back({.key = row.cells[*columns.file]});
    Recording& recording = recordings[columns.file ? index[row.cells[*columns.file]] : 0];
    if (!is_blank(columns.singer)) recording.singer = row.cells[*columns.singer];
    const bool only_names_file =
        columns.file && is_blank(columns.onset) && is_blank(columns.offset) && is_blank(columns.label);
    if (!only_names_file) recording.events.push_back(event_in(row, columns, label_is_last));
  }
  return recordings;
}

std::string event_table_header(char separator, const std::vector<std::string>& values) {
  std::vector<std::string> names = {"filename", "onset", "offset", "event_label"};
  names.insert(names.end(), values.begin(), values.end());
  return join(names, std::string(1, separator)) + '\n';
}

std::string event_table_rows(const Recording& recording, char separator,
                             const std::vector<std::string>& values) {
  const std::string file = file_cell(recording, separator);
  if (recording.events.empty()) return file + std::string(3 + values.size(), separator) + '\n';
  std::string rows;
  for (const Event& event : recording.events) {
    rows += file + separator + times_and_label(event, separator);
    for (const std::string& name : values)
      rows += separator + (event.values.contains(name) ? std::format("{:.4g}", event.values.at(name)) : "");
    rows += '\n';
  }
  return rows;
}

std::string audacity_text(const Recording& recording) {
  std::string rows;
  for (const Event& event : recording.events) rows += times_and_label(event, '\t') + '\n';
  return rows;
}

std::string sed_eval_rows(const Recording& recording) {
  // sed_eval knows a file's name by its extension.
  const std::string file = table_cell(recording.key + ".wav");
  std::string rows = recording.events.empty() ? file + '\n' : "";
  for (const Event& event : recording.events)
    rows += std::format("{}\t{}\n", file, times_and_label(event, '\t'));
  return rows;
}

}  // namespace kobushi
