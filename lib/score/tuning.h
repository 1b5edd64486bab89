#pragma once

#include <vector>

#include "score/phrases.h"

namespace kobushi {

// F0 in Hz from a predicted pitch curve and its voicing logits, a value for each frame of the phrase.
//
// Singers are often half a semitone off, and a model learns that from them. So the curve is moved, smoothly,
// until the median of every note is the written pitch; its shape stays. Rests are silent, and no note is
// whispered.
std::vector<float> tuned_f0(const Phrase& phrase, std::vector<float> pitch, std::vector<float> voicing);

}  // namespace kobushi
