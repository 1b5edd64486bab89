#include "run/log.h"

#include <cerrno>
#include <chrono>
#include <fstream>

#include <boost/crc.hpp>

#include "audio/wav_writer.h"
#include "base/bytes.h"

namespace kobushi {
namespace {

namespace fs = std::filesystem;

// Protocol buffer fields. Their numbers are those of TensorBoard's event.proto and summary.proto.
std::string varint(uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}
std::string integer_field(int number, uint64_t value) { return varint(number << 3) + varint(value); }
std::string double_field(int number, double value) { return varint(number << 3 | 1) + pack(value); }
std::string float_field(int number, double value) {
  return varint(number << 3 | 5) + pack(static_cast<float>(value));
}
std::string bytes_field(int number, const std::string& bytes) {
  return varint(number << 3 | 2) + varint(bytes.size()) + bytes;
}

std::string summary_value(const std::string& tag, const std::string& content) {
  return bytes_field(1, bytes_field(1, tag) + content);
}

// A TFRecord follows its length and its data with a masked CRC-32C each.
std::string with_checksum(const std::string& bytes) {
  boost::crc_optimal<32, 0x1EDC6F41, 0xFFFFFFFF, 0xFFFFFFFF, true, true> crc;
  crc.process_bytes(bytes.data(), bytes.size());
  return bytes + pack(std::rotr(static_cast<uint32_t>(crc.checksum()), 15) + uint32_t{0xA282EAD8});
}

void append(const fs::path& path, const std::string& bytes) {
  std::ofstream file(path, std::ios::app | std::ios::binary);
  if (!(file << bytes << std::flush))
    throw Error("{}: cannot write: {}", path.string(), std::strerror(errno));
}

}  // namespace

RunLog::RunLog(const std::string& folder, const Json& sizes)
    : lines_(fs::path(folder) / "log.jsonl"), events_(fs::path(folder) / "events.out.tfevents.kobushi") {
  for (const fs::path& path : {lines_, events_}) {
    append(path, "");
    fs::resize_file(path, std::min(fs::file_size(path), sizes.value(path.filename().string(), uintmax_t{0})));
  }
  if (fs::file_size(events_) == 0) add_event(0, bytes_field(3, "brain.Event:2"));
}

void RunLog::add_event(int64_t step, const std::string& fields) {
  const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
  const std::string event = double_field(1, now.count()) + integer_field(2, step) + fields;
  append(events_, with_checksum(pack(uint64_t{event.size()})) + with_checksum(event));
}

void RunLog::add(const std::string& phase, int64_t step, const std::map<std::string, double>& figures) {
  Json line = figures;
  line.update({{"phase", phase}, {"step", step}});
  append(lines_, dump_json(line) + '\n');
  std::string summary;
  for (const auto& [name, value] : figures)
    summary += summary_value(std::format("{}/{}", phase, name), float_field(2, value));
  add_event(step, bytes_field(5, summary));
}

void RunLog::add_audio(const std::string& name, int64_t step, std::span<const float> samples, int rate) {
  const std::string audio = float_field(1, rate) + integer_field(2, 1) + integer_field(3, samples.size()) +
                            bytes_field(4, wav_bytes(samples, rate)) + bytes_field(5, "audio/wav");
  add_event(step, bytes_field(5, summary_value(name, bytes_field(6, audio))));
}

Json RunLog::sizes() const {
  return {{lines_.filename(), fs::file_size(lines_)}, {events_.filename(), fs::file_size(events_)}};
}

}  // namespace kobushi
