#include <algorithm>
#include <cmath>
#include <span>

#include "base/error.h"
#include "base/table.h"
#include "base/text.h"
#include "score/formats.h"

namespace kobushi {
namespace {

constexpr size_t kPointsPerRow = 500;  // spreadsheets limit the length of a cell

std::string exact_pitch_name(double pitch) {
  const double cents = std::round(1000 * (pitch - std::round(pitch))) / 10;
  return pitch_name(pitch) + (cents == 0 ? "" : std::format("{:+g}", cents));
}

std::string row(double start, double end, const std::string& pitch, const std::string& lyric,
                const std::string& last) {
  return std::format("{:.7f}\t{:.7f}\t{}\t{}\t{}\n", start, end, pitch, table_cell(lyric), table_cell(last));
}

std::vector<Curve::Point> points_in(const std::string& cell) {
  const std::vector<double> numbers = parse_numbers(split(cell, " ="));
  if (numbers.size() % 2 != 0) throw Error("a curve's points are seconds=semitones");
  std::vector<Curve::Point> points;
  for (size_t i = 0; i < numbers.size(); i += 2) points.push_back({numbers[i], numbers[i + 1]});
  return points;
}

void add_row(const std::string& pitch, const std::string& phonemes, Note note, Score& score) {
  const std::string kind = lower(pitch);
  if (kind == "curve" || kind == "bend" || kind == "more") {
    if (kind != "more" || score.curves.empty()) score.curves.push_back({.is_bend = kind == "bend"});
    for (const Curve::Point& point : points_in(phonemes)) score.curves.back().points.push_back(point);
    return;
  }
  score.length = std::max(score.length, note.end);
  if (kind == "rest") return;
  if (!parse_pitch(pitch)) throw Error("'{}' is no pitch such as C#4, nor rest, curve or bend", pitch);
  note.pitch = *parse_pitch(pitch);
  if (!phonemes.empty()) note.lyric = '[' + phonemes + ']';
  score.notes.push_back(std::move(note));
}

}  // namespace

Score parse_note_table(std::string_view text) {
  std::vector<Row> rows = parse_table(text);
  const std::vector<Row> heading = take_heading(rows);
  const std::vector<std::string> names = heading.empty() ? std::vector<std::string>() : heading.back().cells;
  const auto column = [&](const std::string& name) -> size_t {
    return std::ranges::find(names, name, lower) - names.begin();
  };
  if (std::max({column("start"), column("end"), column("pitch")}) == names.size()) {
    throw Error(
        "is no score: not MusicXML, MIDI, UST, USTX, DiffSinger's, Sinsy labels, or a table of start, end, "
        "pitch and lyric");
  }
  Score score;
  for (const Row& each : rows) {
    const auto cell = [&](const std::string& name) {
      const size_t index = column(name);
      if (index >= std::min(names.size(), each.cells.size())) return std::string();
      return each.spaced && index + 1 == names.size()
                 ? join({each.cells.begin() + static_cast<ptrdiff_t>(index), each.cells.end()}, " ")
                 : each.cells[index];
    };
    const Note note{.start = each.number(column("start")),
                    .end = each.number(column("end")),
                    .lyric = cell("lyric"),
                    .place = std::format("line {}", each.line)};
    at_place(note.place, [&] { add_row(cell("pitch"), cell("phonemes"), note, score); });
  }
  return score;
}

std::string note_table_text(const Score& score, const std::vector<std::vector<std::string>>& phonemes) {
  std::string text = "start\tend\tpitch\tlyric\tphonemes\n";
  for (size_t i = 0; i < score.notes.size(); ++i) {
    const Note& note = score.notes[i];
    text += row(note.start, note.end, exact_pitch_name(note.pitch),
                note.lyric.substr(0, note.lyric.find('[')), join(phonemes[i], " "));
  }
  if (score.length > score.notes.back().end)
    text += row(score.notes.back().end, score.length, "rest", "", "");
  for (const Curve& curve : score.curves) {
    for (size_t first = 0; first < curve.points.size(); first += kPointsPerRow) {
      const auto part =
          std::span(curve.points).subspan(first, std::min(kPointsPerRow, curve.points.size() - first));
      std::vector<std::string> points;
      for (const Curve::Point& point : part)
        points.push_back(std::format("{:.4f}={:.3f}", point.seconds, point.semitones));
      text += row(part.front().seconds, part.back().seconds,
                  first > 0       ? "more"
                  : curve.is_bend ? "bend"
                                  : "curve",
                  "", join(points, " "));
    }
  }
  return text;
}

}  // namespace kobushi
