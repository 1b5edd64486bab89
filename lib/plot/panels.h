#pragma once

#include "plot/canvas.h"
#include "plot/takes.h"

namespace kobushi {

struct PanelOptions {
  double from = 0;  // seconds
  std::optional<double> duration;
  std::optional<double> wrap;  // a take goes on in a new panel after so many seconds
  int columns = 1;
};

// A panel for each take: spectrogram, pitch curve over the notes, and lanes. All have the same axes of time
// and pitch.
std::string draw_panels(const std::vector<Take>& takes, const PanelOptions& options, const Picture& picture);

}  // namespace kobushi
