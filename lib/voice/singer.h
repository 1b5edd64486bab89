// A score to Mel, F0 and voicing. This header needs no LibTorch.
#pragma once

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "score/song.h"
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
  // Replaces the phonemes that the voice lacks by their nearest. Returns the changes, as "l as r".
  std::set<std::string> fit(SongPlan& plan) const;

  // Sings phrase by phrase, and returns the duration. Phones that are not timed get the lengths that the
  // voice finds natural. All labels come before the first frame.
  Ticks sing(const SongPlan& plan, int threads, const ChunkSink& emit) const;

 private:
  void time(std::vector<Phone>& phones) const;

  std::shared_ptr<AcousticModel> model_;

  Track frames_;
  std::vector<float> silent_frame_;
  int64_t singer_ = 0;
};

}  // namespace kobushi
