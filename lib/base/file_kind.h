#pragma once

#include <string_view>

#include "base/input.h"

namespace kobushi {

enum class FileKind { kEmpty, kStream, kModel, kCorpus, kAudio, kScore, kNpy, kOther };

// What an input looks like from its first bytes, which stay unread.
FileKind file_kind(Input& input);
FileKind file_kind(std::string_view bytes);

// As "a stream", for messages.
std::string_view describe(FileKind kind);

}  // namespace kobushi
