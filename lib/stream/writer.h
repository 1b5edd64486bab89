#pragma once

#include <string>

#include "base/output.h"
#include "stream/utterance.h"

namespace kobushi {

// For each utterance call `begin`, `write` any number of times, and `end`; then `finish` once.
// A writer that is dropped before `finish` leaves no file, and on a pipe a stream that readers refuse.
class StreamWriter {
 public:
  explicit StreamWriter(const std::string& path) : output_(path, Output::Content::kBinary) {}

  void begin(const Header& header);
  void write(const Chunk& chunk);
  void end(Ticks duration);
  void write(const Utterance& utterance);
  void finish();

 private:
  void record(std::string_view kind, std::string_view payload);
  void write_labels(uint32_t track, const std::vector<Label>& labels);
  void write_frames(const Chunk& chunk);

  Output output_;
  Header header_;
  bool started_ = false;
};

}  // namespace kobushi
