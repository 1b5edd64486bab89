#pragma once

#include <vector>

#include "base/numeric.h"

namespace kobushi {

// As if recorded somewhere else: a random room (up to 0.9 s of reverberation), microphone (tone, and limits
// of 3.5 kHz or more), noise (20 to 65 dB below the sound) and level (peaks from -30 to -1 dB). Nothing moves
// in time.
void rerecord(std::vector<float>& samples, int rate, Random& random);

}  // namespace kobushi
