// A score to Mel, F0 and voicing. This header needs no LibTorch.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "score/phones.h"
#include "stream/utterance.h"

namespace kobushi {

class AcousticModel;

struct SingerOptions {
  std::string model = "voice";
  std::string singer;  // empty for the voice's first
  std::string device = "auto";
  int threads = 0;
};

class Singer {
 public:
  explicit Singer(const SingerOptions& options);

  // The tracks mel (or latent), f0 and voicing, and the label tracks phonemes and notes.
  Header header(const std::string& key) const;
  const std::vector<std::string>& phonemes() const;
  // Gives the phones from `phones_of` their times, by the voice's own sense of how long each should be.
  void time(std::vector<Phone>& phones) const;
  // Sings timed phones phrase by phrase. All labels come before the first frame.
  void sing(const std::vector<Phone>& phones, const std::vector<Curve>& curves, int threads,
            const std::function<void(const Chunk&)>& emit) const;

 private:
  std::shared_ptr<AcousticModel> model_;
  Recipe recipe_;
  Track frames_;
  std::vector<float> silent_frame_;
  int64_t singer_ = 0;
};

}  // namespace kobushi
