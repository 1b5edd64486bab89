#include "score/midi_file.h"

#include <array>
#include <cmath>

#include "base/bytes.h"
#include "score/score.h"

namespace kobushi {
namespace {

uint32_t big_endian(std::string_view bytes) {
  uint32_t value = 0;
  for (const unsigned char byte : bytes) value = value << 8 | byte;
  return value;
}

uint32_t variable_length(ByteReader& bytes) {
  uint32_t value = 0;
  for (int i = 0; i < 4; ++i) {
    const auto byte = bytes.number<uint8_t>();
    value = value << 7 | (byte & 0x7F);
    if (byte < 0x80) return value;
  }
  throw Error("a number is longer than four bytes");
}

class TrackReader {
 public:
  TrackReader(MidiFile& file, std::map<double, double>& tempi) : file_(file), tempi_(tempi) {}

  MidiTrack read(ByteReader bytes) && {
    uint8_t status = 0;
    for (uint64_t ticks = 0; !bytes.rest().empty();) {
      now_ = static_cast<double>(ticks += variable_length(bytes)) / file_.ticks_per_quarter;
      const auto first = ByteReader(bytes).number<uint8_t>();
      if (first >= 0xF0) {  // these do not cancel running status in files as programs write them
        bytes.bytes(1);
        const int kind = first == 0xFF ? bytes.number<uint8_t>() : -1;
        if (kind == 0x2F) break;
        meta(kind, bytes.bytes(variable_length(bytes)));
        continue;
      }
      if (first >= 0x80) status = bytes.number<uint8_t>();
      if (status == 0) throw Error("a track starts without a status byte");
      const int a = bytes.number<uint8_t>() & 0x7F;
      message(status >> 4, status & 0xF, a,
              status >> 4 == 0xC || status >> 4 == 0xD ? 0 : bytes.number<uint8_t>() & 0x7F);
    }
    for (const auto& [where, index] : sounding_) track_.channels[where.first].notes[index].end = now_;
    return std::move(track_);
  }

 private:
  void meta(int kind, std::string_view data) {
    if (kind == 0x01) track_.texts.push_back({now_, std::string(data)});
    if (kind == 0x03) track_.name = data;
    if (kind == 0x05) track_.lyrics.push_back({now_, std::string(data)});
    if (kind == 0x51 && data.size() == 3) tempi_[now_] = 60e6 / std::max(1U, big_endian(data));
    if (kind == 0x58 && data.size() >= 2 && now_ == 0)
      file_.first_bar =
          std::ldexp(4.0 * big_endian(data.substr(0, 1)), -static_cast<int>(big_endian(data.substr(1, 1))));
  }

  void message(int kind, int channel, int a, int b) {
    if (kind == 0x8 || kind == 0x9) {
      std::vector<MidiChannel::Note>& notes = track_.channels[channel].notes;
      if (const auto held = sounding_.find({channel, a}); held != sounding_.end()) {
        // Where a key is struck again as it is let go, the two events may come in either order.
        if (notes[held->second].start == now_ && (kind == 0x8 || b == 0) &&
            std::exchange(owed_release_, false))
          return;
        notes[held->second].end = now_;
        sounding_.erase(held);
        owed_release_ = kind == 0x9 && b > 0;
      }
      if (kind == 0x8 || b == 0) return;
      if (notes.size() == kMaxScoreNotes) throw Error("has more than the limit of {} notes", kMaxScoreNotes);
      sounding_[{channel, a}] = notes.size();
      notes.push_back({.start = now_, .end = now_, .key = a});
    }
    Bending& bending = bending_.at(channel);
    if (kind == 0xB && a >= 98 && a <= 101) bending.parameter.at(a % 2) = a < 100 ? 127 : b;
    if (kind == 0xB && a == 6 && bending.parameter == std::array{0, 0}) bending.range = b;
    if (kind == 0xE)
      track_.channels[channel].bends.emplace_back(now_, bending.range * ((b << 7 | a) - 8192) / 8192.0);
  }

  struct Bending {
    std::array<int, 2> parameter = {127, 127};  // registered parameter 0 is the range
    int range = 2;
  };

  MidiFile& file_;
  std::map<double, double>& tempi_;
  MidiTrack track_;
  double now_ = 0;
  std::map<std::pair<int, int>, size_t> sounding_;  // by channel and key: which note
  bool owed_release_ = false;
  std::array<Bending, 16> bending_;
};

}  // namespace

MidiFile parse_midi_file(std::string_view bytes) {
  ByteReader reader(bytes);
  reader.bytes(4);
  const std::string_view header = ByteReader(reader.bytes(big_endian(reader.bytes(4)))).bytes(6);
  const uint32_t division = big_endian(header.substr(4));
  // SMPTE time counts frames a second and ticks a frame; that is a fixed tempo.
  const bool in_frames = division >= 0x8000;
  MidiFile file{.ticks_per_quarter =
                    in_frames ? (256 - (division >> 8)) * (division & 0xFF) * 60 / kDefaultTempo : division};
  if (file.ticks_per_quarter == 0) throw Error("the header has no time division");
  std::map<double, double> tempi = {{0, kDefaultTempo}};
  while (file.tracks.size() < big_endian(header.substr(2, 2))) {
    const bool is_track = reader.bytes(4) == "MTrk";
    const std::string_view chunk = reader.bytes(big_endian(reader.bytes(4)));
    if (is_track) file.tracks.push_back(TrackReader(file, tempi).read(ByteReader(chunk)));
  }
  for (const auto& [time, tempo] : tempi) file.tempo.set(time, in_frames ? kDefaultTempo : tempo);
  return file;
}

}  // namespace kobushi
