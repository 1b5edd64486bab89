// Losses that a vocoder can learn from without a discriminator. Audio is [batch, samples]; losses are
// [batch].
#pragma once

#include "nn/torch.h"
#include "stream/recipe.h"

namespace kobushi {

// Mean absolute difference of log magnitudes, averaged over a short and a long window.
Tensor spectrum_loss(const Tensor& audio, const Tensor& target, const Recipe& recipe);

// [batch, frames, points] along a warped frequency axis: the log of the amplitude under a window of three
// periods of `f0`, whose power is averaged over bands as wide as `f0`.
Tensor log_envelopes(const Tensor& audio, const Tensor& f0, const Recipe& recipe);

// The root-mean-square difference in each frame.
Tensor envelope_loss(const Tensor& envelopes, const Tensor& target);

// The squared log ratio between the variances, over the voiced frames, of each cepstral coefficient. Losses
// that compare frame by frame favour the mean of all likely spectra, which varies less than any real one.
Tensor variance_loss(const Tensor& envelopes, const Tensor& target, const Tensor& f0);

}  // namespace kobushi
