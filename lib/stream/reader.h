#pragma once

#include <deque>
#include <optional>
#include <string>

#include "base/input.h"
#include "base/progress.h"
#include "stream/utterance.h"

namespace kobushi {

// Reads one stream, or several that were concatenated. Anything cut or malformed throws. The progress through
// a file is shown.
class StreamReader {
 public:
  explicit StreamReader(Input input);
  explicit StreamReader(const std::string& path) : StreamReader(Input(path)) {}

  const std::string& name() const { return input_.name(); }

  // The next utterance's header, or nothing at the end. Skips what is unread of the last utterance.
  std::optional<Header> next_header();
  // The next piece of the utterance, or nothing at its end, from when on `duration` is known.
  std::optional<Chunk> next_chunk();
  Ticks duration() const { return duration_; }

  // Passes on the rest of the utterance, and returns its duration.
  Ticks read_rest(const ChunkSink& sink);

  std::optional<Utterance> next_utterance();
  // Call after `next_header`. An utterance that is too short to keep several threads busy is read whole, and
  // comes as a reader of its own that another thread may use. The input's first one never does, since it may
  // be the only one.
  std::optional<StreamReader> split_off_short();

 private:
  // Reads up to a record of a known kind, and leaves its content in `payload_`.
  std::string next_record();
  std::optional<Chunk> read_chunk();
  Chunk parse_frames() const;
  Chunk parse_labels() const;

  Input input_;
  std::shared_ptr<Progress> progress_;
  std::string payload_;
  Header header_;
  std::deque<Chunk> ahead_;
  int64_t utterances_ = 0;
  Ticks duration_ = 0;
  bool in_stream_ = false;
  bool in_utterance_ = false;
};

}  // namespace kobushi
