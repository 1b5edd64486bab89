#include "stream/reader.h"

#include <algorithm>
#include <array>

#include "base/bytes.h"
#include "base/file_kind.h"
#include "base/json.h"
#include "base/progress.h"

namespace kobushi {
namespace {

constexpr int64_t kShortFrames = 1024;
constexpr int64_t kShortBytes = 1 << 20;
constexpr std::array<std::string_view, 6> kKinds = {"KBST", "UTTR", "FRMS", "LABL", "UEND", "SEND"};

}  // namespace

StreamReader::StreamReader(Input input)
    : input_(std::move(input)), progress_(std::make_shared<Progress>(input_.size())) {
  switch (const FileKind kind = file_kind(input_)) {
    case FileKind::kStream:
      return;
    case FileKind::kEmpty:
      throw Error("{}: is empty; did the program that writes it fail?", name());
    case FileKind::kAudio:
      throw Error("{}: is audio, not a stream; pass it through wav2mel first", name());
    case FileKind::kScore:
      throw Error("{}: is a score, not a stream; pass it through am-infer first", name());
    default:
      throw Error("{}: is {}, not a stream", name(), describe(kind));
  }
}

std::string StreamReader::next_record() {
  const auto read_exactly = [&](size_t count) {
    payload_.resize(count);
    if (input_.read(payload_) < count)
      throw Error("the stream is cut short; did the program that writes it fail?");
  };
  while (true) {
    read_exactly(8);
    std::string kind = payload_.substr(0, 4);
    const auto size = ByteReader(std::string_view(payload_).substr(4)).number<uint32_t>();
    if (!in_stream_ && kind != "KBST") throw Error("other data follows the end of the stream");
    if (size > kMaxRecordBytes)
      throw Error("a record is larger than the limit of {} MiB", kMaxRecordBytes >> 20);
    read_exactly(size);
    progress_->advance(8.0 + size);
    if (std::ranges::count(kKinds, kind) > 0) return kind;
  }
}

std::optional<Header> StreamReader::next_header() {
  while (next_chunk()) {
  }
  return at_place(name(), [&]() -> std::optional<Header> {
    while (in_stream_ || !input_.peek(1).empty()) {
      const std::string kind = next_record();
      if (kind == "UTTR") {
        header_ = parse_json(payload_).get<Header>();
        in_utterance_ = true;
        ++utterances_;
        return header_;
      }
      if (kind != (in_stream_ ? "SEND" : "KBST"))
        throw Error("the stream is cut short or damaged at a {} record", kind);
      in_stream_ = !in_stream_;
      if (!in_stream_) continue;
      if (const auto version = ByteReader(payload_).number<uint32_t>(); version != kStreamVersion) {
        throw Error("the stream has version {}, and this release reads {}; update Kobushi", version,
                    kStreamVersion);
      }
    }
    return std::nullopt;
  });
}

Chunk StreamReader::parse_frames() const {
  ByteReader bytes(payload_);
  Chunk chunk(header_);
  chunk.frames = bytes.number<uint32_t>();
  for (size_t i = 0; i < header_.tracks.size(); ++i) {
    chunk.tracks[i] = bytes.numbers<float>(chunk.frames * header_.tracks[i].width);
  }
  if (header_.tracks.empty() || !bytes.rest().empty()) throw Error("a record of frames has the wrong size");
  chunk.validate(header_);
  return chunk;
}

Chunk StreamReader::parse_labels() const {
  ByteReader bytes(payload_);
  Chunk chunk(header_);
  const auto track = bytes.number<uint32_t>();
  if (track >= chunk.labels.size()) throw Error("labels belong to no track");
  while (!bytes.rest().empty()) {
    Label label{.start = bytes.number<Ticks>(), .end = bytes.number<Ticks>()};
    label.text = bytes.bytes(bytes.number<uint32_t>());
    chunk.labels[track].push_back(std::move(label));
  }
  chunk.validate(header_);
  return chunk;
}

std::optional<Chunk> StreamReader::next_chunk() {
  if (ahead_.empty()) return read_chunk();
  Chunk chunk = std::move(ahead_.front());
  ahead_.pop_front();
  return chunk;
}

std::optional<StreamReader> StreamReader::split_off_short() {
  if (utterances_ == 1) return std::nullopt;
  for (int64_t frames = 0, bytes = 0; frames <= kShortFrames && bytes <= kShortBytes;
       bytes += std::ssize(payload_)) {
    std::optional<Chunk> chunk = read_chunk();
    if (!chunk) {
      StreamReader own = *this;
      ahead_.clear();
      return own;
    }
    frames += ahead_.emplace_back(std::move(*chunk)).frames;
  }
  return std::nullopt;
}

std::optional<Chunk> StreamReader::read_chunk() {
  if (!in_utterance_) return std::nullopt;
  return at_place(std::format("{}: utterance '{}'", name(), header_.key), [&]() -> std::optional<Chunk> {
    const std::string kind = next_record();
    if (kind == "FRMS") return parse_frames();
    if (kind == "LABL") return parse_labels();
    if (kind != "UEND") throw Error("the stream is cut short or damaged at a {} record", kind);
    duration_ = checked_time(ByteReader(payload_).number<Ticks>());
    in_utterance_ = false;
    return std::nullopt;
  });
}

Ticks StreamReader::read_rest(const ChunkSink& sink) {
  while (const std::optional<Chunk> chunk = next_chunk()) sink(*chunk);
  return duration_;
}

std::optional<Utterance> StreamReader::next_utterance() {
  const std::optional<Header> header = next_header();
  if (!header) return std::nullopt;
  Utterance utterance{.header = *header, .body = Chunk(*header)};
  utterance.duration = read_rest([&](const Chunk& chunk) { utterance.body.append(chunk); });
  return utterance;
}

}  // namespace kobushi
