#include "stream/writer.h"

#include <algorithm>

#include "base/bytes.h"
#include "base/json.h"

namespace kobushi {
namespace {

constexpr size_t kUsualRecordBytes = 1 << 20;

}  // namespace

void StreamWriter::record(std::string_view kind, std::string_view payload) {
  if (!std::exchange(started_, true)) output_.write("KBST" + pack(uint32_t{4}, kStreamVersion));
  if (payload.size() > kMaxRecordBytes)
    throw Error("a record is larger than the limit of {} MiB", kMaxRecordBytes >> 20);
  output_.write(std::string(kind) + pack(static_cast<uint32_t>(payload.size())));
  output_.write(payload);
}

void StreamWriter::begin(const Header& header) {
  header.validate();
  header_ = header;
  record("UTTR", dump_json(header));
}

void StreamWriter::write_labels(uint32_t track, const std::vector<Label>& labels) {
  std::string entries;
  for (const Label& label : labels) {
    entries += pack(label.start, label.end, static_cast<uint32_t>(label.text.size())) + label.text;
    if (entries.size() > kUsualRecordBytes || &label == &labels.back()) {
      record("LABL", pack(track) + std::exchange(entries, ""));
    }
  }
}

void StreamWriter::write_frames(const Chunk& chunk) {
  size_t frame_bytes = 0;
  for (const Track& track : header_.tracks) frame_bytes += track.width * sizeof(float);
  const size_t most = 1 + kUsualRecordBytes / std::max<size_t>(frame_bytes, 1);
  for (size_t first = 0; std::cmp_less(first, chunk.frames); first += most) {
    const size_t frames = std::min(most, chunk.frames - first);
    std::string payload = pack(static_cast<uint32_t>(frames));
    for (size_t i = 0; i < header_.tracks.size(); ++i) {
      const size_t width = header_.tracks[i].width;
      payload += bytes_of(std::span(chunk.tracks[i]).subspan(first * width, frames * width));
    }
    record("FRMS", payload);
  }
}

void StreamWriter::write(const Chunk& chunk) {
  chunk.validate(header_);
  for (uint32_t track = 0; track < chunk.labels.size(); ++track) write_labels(track, chunk.labels[track]);
  write_frames(chunk);
  output_.flush();
}

void StreamWriter::end(Ticks duration) {
  record("UEND", pack(checked_time(duration)));
  output_.flush();
}

void StreamWriter::write(const Utterance& utterance) {
  begin(utterance.header);
  write(utterance.body);
  end(utterance.duration);
}

void StreamWriter::finish() {
  record("SEND", "");
  output_.commit();
}

}  // namespace kobushi
