#pragma once

#include <utility>
#include <vector>

#include "dsp/cepstrum.h"

namespace kobushi {

using Path = std::vector<std::pair<size_t, size_t>>;

// Euclidean.
float distance(const Cepstrum& a, const Cepstrum& b);

// The pairs of frames, from both firsts to both lasts in steps of at most one, whose distances add up to the
// least. Exact up to `exact_frames`. Longer inputs are aligned at half the frame rate first, and then
// searched within 64 frames of that path, so time and memory grow linearly.
Path warping_path(const std::vector<Cepstrum>& a, const std::vector<Cepstrum>& b, size_t exact_frames = 2048);

}  // namespace kobushi
