#include "convert/frames.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/table.h"
#include "base/text.h"
#include "convert/npy.h"

namespace kobushi {
namespace {

std::vector<size_t> selected_tracks(const Header& header, const std::string& track) {
  if (!track.empty()) return {header.require(track)};
  if (header.tracks.empty())
    throw Error("utterance '{}' has no frame track; for its events, add --as-events", header.key);
  std::vector<size_t> all;
  for (size_t i = 0; i < header.tracks.size(); ++i) all.push_back(i);
  return all;
}

// "f0" for a single value; else "mel.0", "mel.1", ... or the names that the values have.
std::string column_names(const Header& header, const std::vector<size_t>& tracks) {
  std::string line = "key\ttime";
  for (const size_t index : tracks) {
    const Track& track = header.tracks[index];
    for (int i = 0; i < track.width; ++i) {
      const std::string suffix = !track.columns.empty() ? '.' + track.columns[i]
                                 : track.width > 1      ? std::format(".{}", i)
                                                        : "";
      line += '\t' + table_cell(track.name + suffix);
    }
  }
  return line + '\n';
}

Ticks duration_of(int64_t frames, const Recipe& recipe) {
  return to_ticks(static_cast<double>(frames) / recipe.frame_rate());
}

struct TableLayout {
  Header header;
  std::optional<size_t> key_column, time_column;
  std::vector<std::optional<size_t>> track_of_column;
};

TableLayout layout_of(const Row& names, const Recipe& recipe) {
  TableLayout layout;
  for (const std::string& cell : names.cells) {
    const std::string name = lower(cell.substr(0, cell.find('.')));
    if (name == "key" || name == "time") {
      (name == "key" ? layout.key_column : layout.time_column) = layout.track_of_column.size();
      layout.track_of_column.emplace_back();
      continue;
    }
    if (name.empty() || parse_number(cell))
      throw Error("line {}: expected a header that names the tracks, such as 'time f0'", names.line);
    if (!layout.header.find(name))
      layout.header.tracks.push_back({.name = name, .width = 0, .recipe = recipe});
    layout.track_of_column.push_back(layout.header.find(name));
    ++layout.header.tracks[layout.header.require(name)].width;
  }
  if (layout.header.tracks.empty()) throw Error("line {}: the header names no track", names.line);
  at_place("give the recipe that the table was made with", [&] { layout.header.validate(); });
  return layout;
}

}  // namespace

void for_the_utterance(StreamReader& reader, const std::string& key,
                       const std::function<void(const Header&)>& read) {
  bool found = false;
  while (const std::optional<Header> header = reader.next_header()) {
    if (!key.empty() && header->key != key) continue;
    if (std::exchange(found, true))
      throw Error("{}: holds more than one utterance; choose one with --key", reader.name());
    read(*header);
  }
  if (!found) throw Error("{}: has no utterance '{}'", reader.name(), key);
}

void write_npy(StreamReader& reader, const Selection& selection, Output& output) {
  for_the_utterance(reader, selection.key, [&](const Header& header) {
    const size_t track = selected_tracks(header, selection.track)[0];
    std::vector<float> values;
    while (const std::optional<Chunk> chunk = reader.next_chunk())
      values.insert(values.end(), chunk->tracks[track].begin(), chunk->tracks[track].end());
    output.write(npy_header(std::ssize(values) / header.tracks[track].width, header.tracks[track].width));
    output.write(bytes_of(values));
  });
}

void write_frame_table(StreamReader& reader, const Selection& selection, Output& output) {
  std::string names;
  while (const std::optional<Header> header = reader.next_header()) {
    if (!selection.key.empty() && header->key != selection.key) continue;
    const std::vector<size_t> tracks = selected_tracks(*header, selection.track);
    if (names.empty()) output.write(names = column_names(*header, tracks));
    if (names != column_names(*header, tracks))
      throw Error("{}: the utterances have different tracks; choose one with --key", reader.name());
    const std::string key = table_cell(header->key);
    int64_t frame = 0;
    while (const std::optional<Chunk> chunk = reader.next_chunk()) {
      std::string rows;
      for (int64_t t = 0; t < chunk->frames; ++t) {
        rows += std::format("{}\t{:.6f}", key, header->tracks[0].recipe.frame_seconds(frame++));
        for (const size_t track : tracks) {
          const int64_t width = header->tracks[track].width;
          for (int64_t i = 0; i < width; ++i)
            std::format_to(std::back_inserter(rows), "\t{}", chunk->tracks[track][t * width + i]);
        }
        rows += '\n';
      }
      output.write(rows);
    }
  }
  if (names.empty()) throw Error("{}: has no utterance '{}'", reader.name(), selection.key);
}

std::vector<Utterance> parse_frame_table(std::string_view text, const std::string& key,
                                         const Recipe& recipe) {
  std::vector<Row> rows = parse_table(text);
  const std::vector<Row> heading = take_heading(rows);
  if (heading.empty() || rows.empty())
    throw Error("expected a header that names the tracks, such as 'time f0', and rows under it");
  TableLayout layout = layout_of(heading.back(), recipe);
  std::vector<Utterance> utterances;
  for (const Row& row : rows) {
    if (row.cells.size() != layout.track_of_column.size()) {
      throw Error("line {}: has {} cells, but the header has {}", row.line, row.cells.size(),
                  layout.track_of_column.size());
    }
    layout.header.key = layout.key_column ? row.text(*layout.key_column) : key;
    if (utterances.empty() || utterances.back().header.key != layout.header.key)
      utterances.push_back({.header = layout.header, .body = Chunk(layout.header)});
    Chunk& body = utterances.back().body;
    const double due = recipe.frame_seconds(body.frames++);
    if (layout.time_column && std::abs(row.number(*layout.time_column) - due) > 0.5 / recipe.frame_rate()) {
      throw Error("line {}: the time is {}, but by the recipe this frame is at {:.4f}", row.line,
                  row.text(*layout.time_column), due);
    }
    for (size_t column = 0; column < row.cells.size(); ++column) {
      if (const auto track = layout.track_of_column[column])
        body.tracks[*track].push_back(static_cast<float>(row.number(column)));
    }
    utterances.back().duration = duration_of(body.frames, recipe);
  }
  return utterances;
}

void add_npy_track(std::string_view bytes, const std::string& name, const Recipe& recipe,
                   Utterance& utterance) {
  Matrix matrix = parse_npy(bytes);
  const int64_t due = name == "mel" ? recipe.bands : name == "f0" || name == "voicing" ? 1 : matrix.columns;
  if (matrix.columns != due && matrix.rows == due) matrix = transposed(matrix);
  if (matrix.columns != due)
    throw Error("the array is {} x {}, but a {} track has {} values a frame", matrix.rows, matrix.columns,
                name, due);
  if (!utterance.header.tracks.empty() && matrix.rows != utterance.body.frames) {
    throw Error("has {} frames, but the array before has {}", matrix.rows, utterance.body.frames);
  }
  utterance.header.tracks.push_back(
      {.name = name, .width = static_cast<int>(std::min<int64_t>(due, INT32_MAX)), .recipe = recipe});
  utterance.body.frames = matrix.rows;
  utterance.body.tracks.push_back(std::move(matrix.values));
  utterance.duration = duration_of(matrix.rows, recipe);
}

}  // namespace kobushi
