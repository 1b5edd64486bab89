#pragma once

#include "plot/panels.h"

namespace kobushi {

struct PlotOptions {
  Overlays overlays;
  PanelOptions panels;
};

// The bytes of a picture of streams, of tables, of training logs or runs, or of what tech-stats --json
// prints.
std::string plot(const std::vector<std::string>& paths, const PlotOptions& options, const Picture& picture);

}  // namespace kobushi
