#include "prep/tables.h"

#include <algorithm>
#include <set>

#include "audio/reader.h"
#include "base/error.h"
#include "base/json.h"
#include "base/table.h"
#include "base/text.h"
#include "score/phonemes.h"

namespace kobushi {
namespace {

namespace fs = std::filesystem;

// No rows if the file is absent.
std::vector<Row> read_rows(const fs::path& path, char separator = '\0') {
  if (!fs::exists(path)) return {};
  return parse_text_file(Input(path), [&](const std::string& text) { return parse_table(text, separator); });
}

template <class Fill>
Source source_at(const fs::path& table, const Row& row, std::string key, const Fill& fill) {
  Source source{.key = std::move(key), .place = std::format("{}: line {}", table.string(), row.line)};
  try {
    fill(source);
  } catch (const std::exception& error) {
    source.fault = replace_all(error.what(), std::format("line {}: ", row.line), "");
  }
  return source;
}

void add_audio(const fs::path& table, std::vector<Source>& sources) {
  if (sources.empty()) throw Error("{}: lists no recordings", table.string());
  const fs::path folder = table.parent_path() / "wavs";
  auto paths = audio_below(fs::is_directory(folder) ? folder : table.parent_path());
  for (Source& source : sources) source.audio = paths[source.key];
}

std::string column_name(const std::string& cell) { return join(split(lower(cell), " _-"), "_"); }

Ticks checked_ticks(double seconds) {
  if (seconds < 0 || seconds > kMaxScoreSeconds) throw Error("the time {} is out of range", seconds);
  return to_ticks(seconds);
}

std::vector<Label> labels_in_turn(const std::vector<std::string>& symbols,
                                  const std::vector<double>& seconds) {
  if (symbols.empty() || symbols.size() != seconds.size())
    throw Error("there are {} phonemes, but {} lengths", symbols.size(), seconds.size());
  std::vector<Label> labels;
  for (size_t i = 0; i < symbols.size(); ++i) {
    const Ticks start = labels.empty() ? 0 : labels.back().end;
    labels.push_back(
        {.start = start, .end = start + checked_ticks(seconds[i]), .text = standard_phoneme(symbols[i])});
  }
  return labels;
}

void add_note(Score& score, double start, double seconds, const std::string& name) {
  if (lower(name) == "rest") return;
  if (!parse_pitch(name)) throw Error("'{}' is no note", name);
  score.notes.push_back(
      {.start = start, .end = start + seconds, .pitch = *parse_pitch(name), .place = "a note"});
}

// Note lengths are repeated on each phoneme, and every final opens a note.
void read_opencpop_line(const Row& row, Source& source) {
  if (row.cells.size() != 7) throw Error("there are {} fields, not 7", row.cells.size());
  std::vector<std::string> symbols = split(row.cells[2]);
  for (std::string& symbol : symbols) symbol.insert(0, is_silence(standard_phoneme(symbol)) ? "" : "zh/");
  source.labels = labels_in_turn(symbols, parse_numbers(split(row.cells[5])));
  const std::vector<std::string> pitches = split(row.cells[3]);
  const std::vector<double> lengths = parse_numbers(split(row.cells[4]));
  if (pitches.size() != symbols.size() || lengths.size() != symbols.size())
    throw Error("there are {} phonemes, but {} notes and {} note lengths", symbols.size(), pitches.size(),
                lengths.size());
  source.notes.emplace();
  for (size_t i = 0; i < symbols.size(); ++i) {
    if (is_nucleus(source.labels[i].text))
      add_note(*source.notes, to_seconds(source.labels[i].start), lengths[i], pitches[i]);
  }
}

// Kaldi's tables: the rest of each line, by its first word.
std::map<std::string, Row> keyed_rows(const fs::path& path) {
  std::map<std::string, Row> rows;
  for (Row& row : read_rows(path, ' ')) rows[row.cells[0]] = row;
  return rows;
}

// Paths are relative to where the recipe ran, which is some folder above the table.
std::string listed_path(const fs::path& table, const Row& row) {
  std::string path = join({row.cells.begin() + 1, row.cells.end()}, " ");
  if (path.ends_with('|')) throw Error("'{}' is a command, and none is run; list files", path);
  for (fs::path folder = fs::absolute(table).parent_path(); folder != folder.root_path();
       folder = folder.parent_path()) {
    if (fs::exists(folder / path)) return folder / path;
  }
  return path;
}

Score espnet_notes(const std::string& path, double origin) {
  return parse_text_file(Input(path), [&](const std::string& text) {
    const Json file = parse_json(text);
    const std::vector<std::string> items = file.at("item_list");
    const auto column = [&](const char* name) { return std::ranges::find(items, name) - items.begin(); };
    Score score;
    for (const Json& note : file.at("note")) {
      const double pitch = note.at(column("midi"));
      const double start = note.at(column("st")).get<double>() - origin;
      if (pitch > 0)
        score.notes.push_back({.start = std::max(0.0, start),
                               .end = note.at(column("et")).get<double>() - origin,
                               .pitch = pitch,
                               .place = "a note"});
    }
    return score;
  });
}

// Returns the time at which they count from: labels may be on the clock of the segment or of its recording.
double read_espnet_labels(const Row& row, Source& source) {
  if (row.cells.size() % 3 != 1 || row.cells.size() < 4)
    throw Error("expected triples of start, end and phoneme");
  const double origin =
      source.segment && row.number(1) > source.segment->first - 0.05 ? source.segment->first : 0;
  for (size_t i = 1; i < row.cells.size(); i += 3) {
    if (row.number(i + 1) < row.number(i) || (i > 1 && row.number(i) < row.number(i - 2) - 0.01))
      throw Error("'{}' at {} is out of order", row.text(i + 2), row.text(i));
    source.labels.push_back({checked_ticks(std::max(0.0, row.number(i) - origin)),
                             checked_ticks(row.number(i + 1) - origin), standard_phoneme(row.text(i + 2))});
  }
  return origin;
}

}  // namespace

std::vector<Source> opencpop_sources(const fs::path& table) {
  std::set<std::string> tests;
  for (const Row& row : read_rows(table.parent_path() / "test.txt", '|')) tests.insert(row.cells[0]);
  std::vector<Source> sources;
  for (const Row& row : read_rows(table, '|')) {
    sources.push_back(
        source_at(table, row, row.cells[0], [&](Source& source) { read_opencpop_line(row, source); }));
    sources.back().is_test = tests.contains(row.cells[0]);
  }
  add_audio(table, sources);
  return sources;
}

std::vector<Source> diffsinger_sources(const fs::path& table) {
  const std::vector<Row> rows = read_rows(table);
  const auto header = std::ranges::find_if(
      rows, [](const Row& row) { return std::ranges::count(row.cells, "ph_seq", column_name) > 0; });
  for (const char* name : {"name", "ph_seq", "ph_dur"}) {
    if (header == rows.end() || std::ranges::count(header->cells, name, column_name) == 0)
      throw Error("{}: has no header with the column {}", table.string(), name);
  }
  std::vector<Source> sources;
  for (const Row& row : std::ranges::subrange(header + 1, rows.end())) {
    const auto cell = [&](const char* name) {
      const size_t column = std::ranges::find(header->cells, name, column_name) - header->cells.begin();
      return column < std::min(header->cells.size(), row.cells.size()) ? row.cells[column] : "";
    };
    const auto words = [&](const char* name) { return split(replace_all(cell(name), "\u00A0", " ")); };
    sources.push_back(source_at(table, row, recording_key(cell("name")), [&](Source& source) {
      source.labels = labels_in_turn(words("ph_seq"), parse_numbers(words("ph_dur")));
      const std::vector<std::string> pitches = words("note_seq");
      const std::vector<double> lengths = parse_numbers(words("note_dur"));
      if (pitches.size() != lengths.size())
        throw Error("there are {} notes, but {} lengths", pitches.size(), lengths.size());
      if (!pitches.empty()) source.notes.emplace();
      double time = 0;
      for (size_t i = 0; i < pitches.size(); time += lengths[i++])
        add_note(*source.notes, time, lengths[i], pitches[i]);
    }));
  }
  add_audio(table, sources);
  return sources;
}

std::vector<Source> espnet_sources(const fs::path& table) {
  const fs::path folder = table.parent_path();
  const auto recordings = keyed_rows(table);
  const auto segments = keyed_rows(folder / "segments");
  const auto labels = keyed_rows(folder / "label");
  const auto scores = keyed_rows(folder / "score.scp");
  const auto singers = keyed_rows(folder / "utt2spk");
  std::vector<Source> sources;
  for (const auto& [key, row] : segments.empty() ? recordings : segments) {
    const bool labelled = labels.contains(key);
    const fs::path listed_in = labelled ? folder / "label" : segments.empty() ? table : folder / "segments";
    sources.push_back(source_at(listed_in, labelled ? labels.at(key) : row, key, [&](Source& source) {
      const auto recording = recordings.find(segments.empty() ? key : row.text(1));
      if (recording != recordings.end()) source.audio = {listed_path(table, recording->second)};
      if (!segments.empty()) source.segment = {row.number(2), row.number(3)};
      if (singers.contains(key)) source.singer = singers.at(key).text(1);
      if (!labelled) return;
      const double origin = read_espnet_labels(labels.at(key), source);
      if (scores.contains(key)) source.notes = espnet_notes(listed_path(table, scores.at(key)), origin);
    }));
    sources.back().is_test =
        folder.filename().string().starts_with("eval") || folder.filename().string().starts_with("test");
  }
  return sources;
}

}  // namespace kobushi
