// Differentiable spectra. All work in float32, under autocast too.
#pragma once

#include "nn/device.h"
#include "stream/recipe.h"

namespace kobushi {

// The same values as wav2mel's.
class LogMel {
 public:
  LogMel(const Recipe& recipe, torch::Device device);

  // [batch, samples] to [batch, frames, bands]
  Tensor operator()(const Tensor& audio) const;

 private:
  Recipe recipe_;
  Tensor window_;
  Tensor filters_;  // [bins, bands]
};

// |X|^2 of [batch, samples] as [batch, frames, bins]. Frames are not padded.
Tensor power_spectrum(const Tensor& audio, const Tensor& window, int64_t hop);

// What a flat row of harmonics looks like on the Mel bands, beside noise of the same level, which is 1.
class HarmonicComb {
 public:
  explicit HarmonicComb(const Recipe& recipe);

  // F0 in Hz [batch, frames] to [batch, frames, bands]; all 1 where F0 is 0.
  Tensor operator()(const Tensor& f0) const;

 private:
  Constant table_;  // [pitches, bands]
};

// Where each Mel band peaks, in Hz.
Tensor band_peaks(const Recipe& recipe);

// `values` [..., n], given at the rising places `from` [n], at the places `to` [..., m]; constant beyond the
// ends.
Tensor interpolated(const Tensor& values, const Tensor& from, const Tensor& to);

// Frequencies from 0 to half the rate, closer together at the low end as hearing is.
Tensor warped_frequencies(int64_t count, double rate, torch::Device device = torch::kCPU);

// The mean of a spectrum over a band `width` Hz wide around each of `hz`. A band as wide as F0 holds just one
// harmonic wherever it lies, so this gives an envelope without their ripple (Morise 2015).
// `above` [..., points] is the spectrum's sum from each point upwards; the points are `step` Hz apart from 0
// Hz.
Tensor band_mean(const Tensor& above, double step, const Tensor& hz, const Tensor& width);

inline Tensor pitch_of(const Tensor& hz) { return 69 + 12 * (hz.clamp_min(1) / 440).log2(); }
inline Tensor hz_of(const Tensor& pitch) { return 440 * ((pitch - 69) / 12).exp2(); }

}  // namespace kobushi
