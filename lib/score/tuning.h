#pragma once

#include <vector>

#include "score/phrases.h"
#include "stream/recipe.h"

namespace kobushi {

// F0 in Hz from a predicted pitch curve and its voicing logits, a value for each frame of the phrase.
//
// Singers are often half a semitone off, and a model learns that from them. So the curve is moved, smoothly,
// until the median of every note is the written pitch, and a glide is over within about 70 ms. Rests are
// silent, and no note is whispered.
std::vector<float> tuned_f0(const Phrase& phrase, std::vector<float> pitch, std::vector<float> voicing);

// Makes F0, whose first frame is `first_frame` of the song, follow what the user drew.
void follow_curves(const std::vector<Curve>& curves, const Recipe& clock, int64_t first_frame,
                   std::vector<float>& f0);

}  // namespace kobushi
