// How well each frame of a recording fits each phone, as log-likelihoods.
#pragma once

#include <array>
#include <set>
#include <string>
#include <vector>

#include "score/phones.h"
#include "stream/utterance.h"

namespace kobushi {

class Evidence {
 public:
  Evidence(const std::vector<Phone>& phones, const Utterance& tracks);

  int64_t frames() const { return std::ssize(frames_); }
  double frame_rate() const { return frame_rate_; }
  float fit(size_t phone, int64_t frame) const;
  // How fast the spectrum changes on the way into a frame; about 1 on average.
  float change(int64_t frame) const { return frames_[std::min(frame, frames() - 1)].change; }

  // The semitones by which the song may be sung above what is written.
  std::set<int> likely_keys() const;
  void set_key(int semitones) { key_ = static_cast<float>(semitones); }

  // From then on `fit` also knows each phoneme's mean spectrum. `bounds` has the frame at which each phone
  // starts.
  void learn(const std::vector<int64_t>& bounds);

 private:
  static constexpr size_t kKinds = 7;
  using Spectrum = std::array<float, 10>;  // cepstral coefficients

  struct Frame {
    float pitch = 0;  // 0 where unvoiced
    float change = 0;
    std::array<float, kKinds> kind_fit{};
    Spectrum spectrum{};
  };

  struct Sung {
    size_t kind = 0;
    size_t symbol = 0;
    float pitch = 0;  // 0 where the note's pitch says nothing
  };

  void listen(const Utterance& tracks);
  void measure_changes();

  double frame_rate_;
  float key_ = 0;
  std::vector<Frame> frames_;
  std::vector<Sung> phones_;
  size_t symbols_ = 0;
  std::vector<std::vector<float>> learned_;  // [symbol][frame]
};

}  // namespace kobushi
