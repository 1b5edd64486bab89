// Audio to the frame tracks mel, f0 and voicing.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "base/parallel.h"
#include "dsp/mel.h"
#include "dsp/pitch_path.h"
#include "stream/utterance.h"

namespace kobushi {

// Push samples at the recipe's rate, then finish; chunks arrive at `emit` in order. The frames do not depend
// on how the samples were divided, nor on the number of threads.
class Analysis {
 public:
  // `header` names the tracks to make, and has their recipe.
  Analysis(Header header, int threads, ChunkSink emit);

  void push(std::span<const float> samples);
  // Returns the audio's duration.
  Ticks finish();

 private:
  struct Block {
    int64_t frames = 0;
    bool last = false;
    std::vector<float> mel;
    std::vector<PitchFrame> pitch;
  };

  std::vector<float> reflected_samples(int64_t begin, int64_t end) const;
  void submit(int64_t frames, bool last);
  void collect(const Block& block);

  Header header_;
  Recipe recipe_;
  ChunkSink emit_;
  std::optional<MelAnalyser> mel_;
  std::optional<PitchAnalyser> pitch_;
  PitchPath path_;
  int64_t margin_;  // samples that a frame needs on each side of its centre
  int64_t block_frames_;
  std::vector<float> samples_;  // the newest of all that were pushed
  int64_t sample_count_ = 0;
  int64_t next_frame_ = 0;
  std::vector<float> waiting_mel_;  // frames whose pitch is not settled yet
  OrderedPool<Block> pool_;
};

// All at once, on the calling thread.
Utterance analyse(const Header& header, std::span<const float> samples);

}  // namespace kobushi
