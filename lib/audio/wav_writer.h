// Mono WAV. libsndfile will not write WAV to a pipe, so the header is ours.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "base/output.h"

namespace kobushi {

enum class SampleFormat { kPcm16, kFloat };

// On a pipe the header declares an unknown length the way SoX does; elsewhere `finish` fills in the true one.
class WavWriter {
 public:
  WavWriter(const std::string& path, int rate, SampleFormat format);

  void write(std::span<const float> samples);
  void finish();
  // How many samples were past full scale and had to be limited.
  int64_t clipped() const { return clipped_; }

 private:
  Output output_;
  int rate_;
  SampleFormat format_;
  uint64_t data_bytes_ = 0;
  int64_t clipped_ = 0;
};

// A whole 16-bit file in memory.
std::string wav_bytes(std::span<const float> samples, int rate);

}  // namespace kobushi
