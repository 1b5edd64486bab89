// Examples from a corpus, for both networks.
#pragma once

#include <string>
#include <vector>

#include "acoustic/inputs.h"
#include "base/numeric.h"
#include "corpus/corpus.h"
#include "nn/spectra.h"
#include "vocoder/vocoder.h"

namespace kobushi {

struct Example {
  const Song* song = nullptr;
  Excerpt clip;               // for the acoustic model
  int64_t segment_start = 0;  // the vocoder's part, in frames from the start of the clip
  int64_t noise_frame = 0;
  double speed = 1;  // the segment is played this much faster, and this much louder
  double gain = 1;
};

struct Batch {
  std::vector<std::string> keys;
  AcousticInput input;
  Tensor mel;             // [batch, clip frames, bands]
  Tensor f0;              // [batch, clip frames]
  Tensor segment_frames;  // [batch, segment frames], integer: their places in the clip, or past its end
  VocoderInput segment;   // with the recording's Mel
  Tensor audio;           // [batch, segment frames * hop]

  // Those that are defined.
  std::vector<Tensor*> tensors();
  // Pads the frames and the phones to multiples of these, which changes no loss.
  void round_up(int64_t frames, int64_t phones);
};

// Facts about the training songs that a new voice starts from.
Repertoire repertoire_of(const Corpus& corpus);
// The mean and the standard deviation of each band.
std::pair<Tensor, Tensor> mel_statistics(const Corpus& corpus);

class Batches {
 public:
  Batches(const Corpus& corpus, Repertoire repertoire, int64_t clip_frames, int64_t segment_frames);

  // A random clip; every frame of the training phrases is about as likely. `augment` is the chance of a
  // changed segment.
  Example draw(Random& random, double augment) const;
  // Clips spread evenly over the validation songs, or the training songs if there are none. Always the same.
  const std::vector<Example>& validation() const { return validation_; }

  // On the CPU.
  Batch collate(std::span<const Example> examples, int64_t segment_frames) const;

 private:
  struct Source {
    const Song* song;
    Phrase phrase;
    int64_t singer;
  };

  void choose_validation();
  Tensor segment_audio(const Example& example, int64_t frames, int64_t margin) const;

  Recipe recipe_;
  Repertoire repertoire_;
  int64_t clip_frames_;
  int64_t segment_frames_;
  LogMel log_mel_;
  std::vector<Source> training_, held_out_;
  std::vector<int64_t> frames_through_;  // the running sum over `training_`
  std::vector<Example> validation_;
};

}  // namespace kobushi
