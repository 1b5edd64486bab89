#include "audio/wav_writer.h"

#include <algorithm>
#include <cmath>

#include "base/bytes.h"
#include "base/numeric.h"

namespace kobushi {
namespace {

constexpr uint32_t kUnknownSize = 0x7FFFF000;
constexpr uint64_t kMaxDataBytes = 0xFFFFFF00;

std::string header(int rate, SampleFormat format, uint64_t data_bytes) {
  const bool pcm = format == SampleFormat::kPcm16;
  const uint16_t width = pcm ? 2 : 4;
  const auto size = static_cast<uint32_t>(data_bytes);
  std::string layout = pack(static_cast<uint16_t>(pcm ? 1 : 3), uint16_t{1}, rate, rate * width, width,
                            static_cast<uint16_t>(8 * width));
  if (!pcm) layout += pack(uint16_t{0});
  const std::string chunks = "WAVEfmt " + pack(static_cast<uint32_t>(layout.size())) + layout +
                             (pcm ? "" : "fact" + pack(uint32_t{4}, size / width)) + "data" + pack(size);
  return "RIFF" + pack(static_cast<uint32_t>(chunks.size() + size)) + chunks;
}

KOBUSHI_VECTORISED std::vector<int16_t> to_pcm16(std::span<const float> samples) {
  std::vector<int16_t> pcm(samples.size());
  for (size_t i = 0; i < samples.size(); ++i) {
    pcm[i] = static_cast<int16_t>(std::nearbyint(std::min(std::max(samples[i] * 32768, -32768.F), 32767.F)));
  }
  return pcm;
}

}  // namespace

WavWriter::WavWriter(const std::string& path, int rate, SampleFormat format)
    : output_(path, Output::Content::kBinary), rate_(rate), format_(format) {}

void WavWriter::write(std::span<const float> samples) {
  if (samples.empty()) return;
  const bool pcm = format_ == SampleFormat::kPcm16;
  if (data_bytes_ == 0) output_.write(header(rate_, format_, kUnknownSize));
  data_bytes_ += samples.size() * (pcm ? 2 : 4);
  if (data_bytes_ > kMaxDataBytes) throw Error("the audio is longer than WAV's limit of 4 GiB");
  if (pcm) {
    clipped_ += std::ranges::count_if(samples, [](float sample) { return std::abs(sample) > 1; });
    output_.write(bytes_of(to_pcm16(samples)));
  } else {
    output_.write(bytes_of(samples));
  }
  output_.flush();
}

void WavWriter::finish() {
  if (data_bytes_ == 0) output_.write(header(rate_, format_, 0));
  output_.rewrite_start(header(rate_, format_, data_bytes_));
  output_.commit();
}

std::string wav_bytes(std::span<const float> samples, int rate) {
  return header(rate, SampleFormat::kPcm16, 2 * samples.size()) + std::string(bytes_of(to_pcm16(samples)));
}

}  // namespace kobushi
