#pragma once

#include "nn/spectra.h"
#include "nn/stacks.h"
#include "vocoder/excitation.h"
#include "vocoder/vocoder.h"

namespace kobushi {

// A pulse train at F0 and white noise, each through a filter that changes from frame to frame.
//
// Both filters start from the Mel's own envelope, averaged over bands as wide as F0; a small network adds
// what that misses and divides the sound between the two. So voices and pitches that it was not trained on
// still come out right. The harmonic filter is minimum-phase. Phase comes from F0 alone, so held notes do not
// break up.
class SourceFilter : public Vocoder {
 public:
  SourceFilter(const Json& config, const Recipe& recipe, double dropout);

  Tensor forward(const VocoderInput& input) override;
  int64_t context_frames() const override { return context_frames_; }
  bool takes_f0() const override { return true; }
  bool takes_timbre() const override { return true; }
  Tensor cycles_at_frames(const Tensor& f0) const override { return pulse_cycles(f0, recipe_); }

 private:
  // Natural log gains at the frequencies `hz_`: [batch, frames, points] each.
  struct Filters {
    Tensor harmonic;
    Tensor noise;
  };

  Filters filters(const VocoderInput& input);
  // Changes to both gains that are found in the same way at every frequency: [batch, frames, 2 * points].
  Tensor local_changes(const Tensor& mel, const Tensor& envelope, const Tensor& f0) const;
  // Applies the input's timbre. `noise_per_harmonic` is the log gain at which noise is as loud as the pulse
  // train.
  Filters recoloured(const Filters& gains, const VocoderInput& input, double noise_per_harmonic) const;
  Tensor frame_spectra(const Tensor& signal) const;
  Tensor overlap_add(const Tensor& spectra) const;

  Recipe recipe_;
  int64_t context_frames_;
  HarmonicComb comb_;
  std::shared_ptr<Linear> input_;
  std::shared_ptr<Stack> stack_;
  std::shared_ptr<Linear> output_;
  std::shared_ptr<torch::nn::Conv2dImpl> local_input_, local_output_;  // null without a "local_width"

  Constant hz_;             // [points]
  Constant mel_to_sums_;    // [bands, grid]: Mel magnitudes to the sums that `band_mean` takes
  Constant mel_to_points_;  // [bands, points]: interpolates
  Constant to_bins_;        // [points, bins]: interpolates a log gain
  Constant to_phase_;       // [points, bins]: gives the minimum phase that goes with it
  Constant window_;         // [fft]
  Constant noise_spectra_;  // [frames of a cycle, bins, 2]
};

}  // namespace kobushi
