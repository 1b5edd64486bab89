// Losses that a vocoder can learn from without a discriminator. Audio is [batch, samples]; results are
// [batch].
#pragma once

#include "nn/torch.h"
#include "stream/recipe.h"

namespace kobushi {

// Mean absolute difference of log magnitudes, averaged over a short and a long window.
Tensor spectrum_loss(const Tensor& audio, const Tensor& target, const Recipe& recipe);

// Root-mean-square difference of log envelopes in each frame, along a warped frequency axis. An envelope is
// the power under a window of three periods of `f0`, averaged over bands as wide as `f0`.
Tensor envelope_loss(const Tensor& audio, const Tensor& target, const Tensor& f0, const Recipe& recipe);

}  // namespace kobushi
