#include "score/read.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/file_kind.h"
#include "base/text.h"
#include "score/formats.h"
#include "score/musicxml.h"

namespace kobushi {
namespace {

Score parse_any(std::string_view bytes, const std::string& part) {
  if (bytes.starts_with("MThd")) return parse_midi(bytes, part);
  if (bytes.starts_with("PK")) return parse_musicxml(unpack_mxl(bytes), part);
  const size_t first = bytes.find_first_not_of(std::string_view("\xEF\xBB\xBF\xFF\xFE\0 \t\r\n", 10));
  if (first != std::string_view::npos && bytes[first] == '<') return parse_musicxml(bytes, part);
  if (first != std::string_view::npos && bytes.find("[#") == first)
    return parse_ust(decode_text(utf8_or_shift_jis(bytes)));
  const std::string text = decode_text(bytes);
  if (trim(text).starts_with("[#")) return parse_ust(text);
  if (text.find("ustx_version") != std::string::npos) return parse_ustx(text, part);
  if (trim(text).find_first_of("[{") == 0) return parse_ds(text);
  return text.find("/E:") != std::string::npos ? parse_sinsy_labels(text) : parse_note_table(text);
}

}  // namespace

std::string utf8_or_shift_jis(std::string_view bytes) {
  return to_utf8(bytes, is_utf8(bytes) ? "UTF-8" : "CP932");
}

cli::Option part_option(ScoreChoice& choice) {
  return cli::option("part", choice.part, "NAME",
                     "a score's part by name, id or number; by default the first with lyrics");
}

cli::Option transpose_option(double& semitones) {
  return cli::option("transpose", semitones, "N",
                     "move the score this many semitones up, or down if negative")
      .range(-kMaxTransposition, kMaxTransposition);
}

Score parse_score(std::string_view bytes, const ScoreChoice& choice) {
  Score score = parse_any(bytes, choice.part);
  score.settle();
  if (score.notes.empty()) throw Error("has no notes to sing");
  return score;
}

Score read_score(const std::string& path, const ScoreChoice& choice) {
  Input input(path);
  const FileKind kind = file_kind(input);
  if (kind != FileKind::kScore && kind != FileKind::kOther)
    throw Error("{}: is {}, not a score", input.name(), describe(kind));
  const std::string bytes = input.read_all(kMaxScoreBytes);
  return at_place(input.name(), [&] { return parse_score(bytes, choice); });
}

std::optional<size_t> score_rank(const std::string& path) {
  static const std::vector<std::string> known =
      split(".musicxml .mxl .xml .ustx .ust .ds .mid .midi .kar .vsq .mscz");
  const auto found = std::ranges::find(known, lower(std::filesystem::path(path).extension().string()));
  return found == known.end() ? std::nullopt : std::optional<size_t>(found - known.begin());
}

}  // namespace kobushi
