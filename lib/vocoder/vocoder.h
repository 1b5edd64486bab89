#pragma once

#include <memory>
#include <string>

#include "base/json.h"
#include "nn/torch.h"
#include "stream/recipe.h"

namespace kobushi {

// Consecutive frames. A vocoder that takes no F0 needs only `mel`.
struct VocoderInput {
  Tensor mel;          // [batch, frames, bands]
  Tensor f0;           // [batch, frames]: the pitch to sing in Hz, 0 where unvoiced
  Tensor mel_f0;       // [batch, frames]: the pitch whose harmonics `mel` shows; `f0` unless that was edited
  Tensor phase;        // [batch], double: cycles that the voice has made at the first frame
  Tensor first_frame;  // [batch], integer: where the first frame lies in its utterance, which picks the noise
  Tensor timbre;       // [batch, frames, kTimbreColumns], or undefined for no change
};

class Vocoder : public Module {
 public:
  // To [batch, frames * hop].
  virtual Tensor forward(const VocoderInput& input) = 0;
  // How far a frame can reach: with this many more frames on each side, a chunk comes out as in one shot.
  virtual int64_t context_frames() const = 0;
  virtual bool takes_f0() const = 0;
  virtual bool takes_timbre() const { return false; }
  // [batch, frames + 1]: the cycles that its source makes from the first frame to each, and to the one after
  // the last.
  virtual Tensor cycles_at_frames(const Tensor& f0) const = 0;
  // Tells a new vocoder the mean and standard deviation of each band in its training set.
  virtual void set_mel_statistics(const Tensor& /*mean*/, const Tensor& /*deviation*/) {}
};

// The description of a vocoder that --vocoder names.
Json vocoder_preset(const std::string& name, const Recipe& recipe);
std::shared_ptr<Vocoder> make_vocoder(const Json& config, const Recipe& recipe, double dropout = 0);

}  // namespace kobushi
