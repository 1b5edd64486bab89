#pragma once

#include <array>
#include <span>
#include <vector>

#include "stream/recipe.h"

namespace kobushi {

// Coefficients 1 to 34 of a log-amplitude envelope, on an axis warped by an all-pass with alpha 0.46, as
// suits 24 kHz. Coefficient 0, the level, is left out.
using Cepstrum = std::array<float, 34>;

// One for each frame of `f0`. The envelope follows CheapTrick (Morise 2015): the power under a Hann window of
// three periods, averaged over bands of 2/3 F0, and liftered to remove what is left of the harmonics.
std::vector<Cepstrum> mel_cepstra(std::span<const float> samples, std::span<const float> f0,
                                  const Recipe& clock);

}  // namespace kobushi
