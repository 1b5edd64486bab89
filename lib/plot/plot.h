#pragma once

#include <string>
#include <vector>

#include "stream/utterance.h"

namespace kobushi {

constexpr size_t kMaxPanels = 24;

struct PlotOptions {
  int width = 1400;
  double from = 0;  // seconds
  double to = 0;    // 0 for the end of the longest utterance
};

// A PNG with a panel for each utterance, all on one time axis: spectrogram, pitch curve over the notes, and a
// lane for each label track.
std::string plot_png(const std::vector<Utterance>& utterances, const PlotOptions& options);

}  // namespace kobushi
