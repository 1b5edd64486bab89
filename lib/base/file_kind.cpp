#include "base/file_kind.h"

#include <array>

namespace kobushi {

constexpr size_t kTellingBytes = 12;

FileKind file_kind(Input& input) { return file_kind(input.peek(kTellingBytes)); }

FileKind file_kind(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, kTellingBytes);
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
  if (start.size() == kTellingBytes && start.substr(4, 4) == "ftyp") return FileKind::kAudio;
  if (start.size() == kTellingBytes && start.substr(4, 5) == std::string_view("\0\0\0\0{", 5))
    return FileKind::kModel;
  return FileKind::kOther;
}

std::string_view describe(FileKind kind) {
  constexpr std::array<std::string_view, 8> kNames = {
      "empty", "a stream", "a model", "a corpus", "audio", "a score", "a NumPy array", "some other file"};
  return kNames.at(static_cast<size_t>(kind));
}

}  // namespace kobushi
