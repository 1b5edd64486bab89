#include "score/read.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/file_kind.h"
#include "base/text.h"
#include "score/musicxml.h"

namespace kobushi {
namespace {

Score parse_score(const std::string& bytes, const ScoreChoice& choice) {
  if (bytes.starts_with("MThd")) throw Error("is a MIDI file; export it as MusicXML");
  return parse_musicxml(bytes.starts_with("PK") ? unpack_mxl(bytes) : bytes, choice.part);
}

void check_limits(const Score& score) {
  if (score.notes.empty()) throw Error("has no notes to sing");
  if (!(score.length <= kMaxScoreSeconds))
    throw Error("is longer than the limit of {} hours", kMaxScoreSeconds / 3600);
}

}  // namespace

Score read_score(const std::string& path, const ScoreChoice& choice) {
  Input input(path);
  const FileKind kind = file_kind(input);
  if (kind != FileKind::kScore && kind != FileKind::kOther) {
    throw Error("{}: is {}, not a score", input.name(), describe(kind));
  }
  const std::string bytes = input.read_all(kMaxScoreBytes);
  return at_place(input.name(), [&] {
    Score score = parse_score(bytes, choice);
    check_limits(score);
    return score;
  });
}

bool has_score_extension(const std::string& path) {
  const std::vector<std::string> known = split(".musicxml .mxl .xml");
  return std::ranges::count(known, lower(std::filesystem::path(path).extension().string())) > 0;
}

}  // namespace kobushi
