// This header needs no LibTorch.
#pragma once

#include <string>

#include "base/json.h"

namespace kobushi {

struct ImportOptions {
  std::string config;      // empty to look beside the checkpoint
  std::string statistics;  // likewise
  std::string licence;
  std::string credit;
};

// Writes a model that holds the checkpoint's vocoder, after checking that the two fit tensor by tensor.
// Returns its description.
Json import_vocoder(const std::string& checkpoint, const ImportOptions& options, const std::string& output);

}  // namespace kobushi
