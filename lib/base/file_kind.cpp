#include "base/file_kind.h"

#include <array>

namespace kobushi {

FileKind file_kind(Input& input) {
  const std::string_view start = input.peek(12);
  if (start.empty()) return FileKind::kEmpty;
  if (start.starts_with("KBST")) return FileKind::kStream;
  if (start.starts_with("KBCP")) return FileKind::kCorpus;
  if (start.starts_with("\x93NUMPY")) return FileKind::kNpy;
  for (const char* magic :
       {"RIFF", "RIFX", "RF64", "riff", "FORM", "fLaC", "OggS", "ID3", ".snd", "caff", "\xFF\xFB"}) {
    if (start.starts_with(magic)) return FileKind::kAudio;
  }
  for (const char* magic : {"<?xml", "\xEF\xBB\xBF<?xml", "<score-", "MThd"}) {
    if (start.starts_with(magic)) return FileKind::kScore;
  }
  if (start.size() == 12 && start.substr(4, 4) == "ftyp") return FileKind::kAudio;
  if (start.size() == 12 && start.substr(4, 5) == std::string_view("\0\0\0\0{", 5)) return FileKind::kModel;
  return FileKind::kOther;
}

std::string_view describe(FileKind kind) {
  constexpr std::array<std::string_view, 8> kNames = {
      "empty", "a stream", "a model", "a corpus", "audio", "a score", "a NumPy array", "some other file"};
  return kNames.at(static_cast<size_t>(kind));
}

}  // namespace kobushi
