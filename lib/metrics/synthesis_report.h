#pragma once

#include <string>

#include "base/json.h"
#include "metrics/synthesis.h"

namespace kobushi {

// Scores two files, or the audio files of two folders paired by stem. Every output needs a reference;
// references without an output are listed. The overall figures are plain means over the files.
Json evaluate_synthesis(const std::string& reference, const std::string& output, Alignment alignment,
                        int threads);

}  // namespace kobushi
