#pragma once

#include <string>

#include "base/json.h"
#include "plot/canvas.h"

namespace kobushi {

// `statistics` is what tech-stats --json prints. For each technique: its count, and a box plot of its
// lengths. Below them, how often each singer uses each.
std::string draw_statistics(const Json& statistics, const Picture& picture);

}  // namespace kobushi
