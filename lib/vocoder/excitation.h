// The voice source that F0 describes.
#pragma once

#include "nn/torch.h"
#include "stream/recipe.h"

namespace kobushi {

// The cycles made from the first frame to each frame, and to the one after the last: [batch, frames + 1],
// double. An entry depends on F0 up to four frames away.
Tensor pulse_cycles(const Tensor& f0, const Recipe& recipe);

// All harmonics below half the rate, each of amplitude 2 F0 / rate, which makes the spectrum's mean level
// independent of pitch. [batch, frames * hop], from the centre of the first frame, which is at `phase`
// cycles. It runs on for two frames into an unvoiced stretch, and is silent after that.
// `roughness` [batch, frames] makes every other pulse that much louder, and the rest as much softer.
Tensor pulse_train(const Tensor& f0, const Tensor& phase, const Recipe& recipe, const Tensor& roughness = {});

}  // namespace kobushi
