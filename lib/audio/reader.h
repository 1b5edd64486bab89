#pragma once

#include <cstdint>
#include <cstdio>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <sndfile.h>

#include "audio/resampler.h"
#include "base/input.h"

namespace kobushi {

// Whatever libsndfile reads, as the mean of its channels at a chosen rate, block by block.
// Empty or cut audio, and samples that are not finite, throw.
class AudioReader {
 public:
  // A rate of 0 keeps the file's own. `channel` counts from 1; 0 is the mean of all, which must not cancel
  // out.
  AudioReader(const std::string& path, int rate, int channel = 0);

  const std::string& name() const { return input_.name(); }
  double seconds_read() const { return static_cast<double>(frames_read_) / file_rate_; }
  // Appends the next samples to `samples`; false once the audio has ended.
  bool read(std::vector<float>& samples);
  // By its header.
  bool is_shorter_than(int64_t seconds) const {
    return frames_declared_ > 0 && frames_declared_ < seconds * file_rate_;
  }
  // Of the file's bytes, from 0 to 1.
  double share_read() const;

 private:
  int seekable_descriptor();
  void open(int rate);
  void mix_down(int64_t frames);
  void check_end() const;

  Input input_;
  std::shared_ptr<std::FILE> spool_;
  std::shared_ptr<SNDFILE> file_;
  std::optional<Resampler> resampler_;
  std::vector<float> block_;
  int descriptor_ = -1;  // of the input, or of its copy
  int channel_;
  int channels_ = 0;
  double channel_energy_ = 0;
  double mean_energy_ = 0;
  int file_rate_ = 0;
  int64_t frames_declared_ = 0;  // 0 where the header does not say exactly
  int64_t frames_read_ = 0;
  bool ended_ = false;
};

std::vector<float> read_audio(const std::string& path, int rate, int channel = 0);

double audio_seconds(const std::string& path, int channel = 0);

// Whether the extension is that of a format that libsndfile reads.
bool has_audio_extension(const std::string& path);

// The audio files in a folder and below it, by key.
std::map<std::string, std::vector<std::string>> audio_below(const std::string& folder);

}  // namespace kobushi
