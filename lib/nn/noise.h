#pragma once

#include "nn/torch.h"

namespace kobushi {

// Noise of variance 1 that depends only on the place in the utterance: [batch, frames, values].
Tensor placed_noise(const Tensor& first_frame, int64_t frames, int64_t values);

}  // namespace kobushi
