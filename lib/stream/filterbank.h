// The constants of a recipe. They need no FFT, so the networks share them with wav2mel.
#pragma once

#include <vector>

#include "stream/recipe.h"

namespace kobushi {

// The corners of the triangular filters, in Hz: band i rises from [i], peaks at [i + 1] and ends at [i + 2].
std::vector<double> band_edges(const Recipe& recipe);

struct MelFilter {
  int first_bin = 0;
  std::vector<float> weights;
};

// The filters of librosa.filters.mel. Throws if one is so narrow that it covers no bin.
std::vector<MelFilter> mel_filters(const Recipe& recipe);

// Periodic, as in librosa and torch.stft.
std::vector<float> hann_window(int length);

}  // namespace kobushi
