// Training a detector. This header needs no LibTorch.
#pragma once

#include <optional>
#include <string>

#include "run/loop_options.h"

namespace kobushi {

// The defaults are the paper's.
struct DetectorTraining {
  LoopOptions loop{.patience = 10};
  std::string network = "crnn";
  bool pitch = false;
  std::string classes;  // empty for all in the training songs
  std::string report;   // empty for all
  std::string loss = "bce";
  double focal_alpha = 0.2;
  double focal_gamma = 2;
  double rate = 1e-4;
  std::string decay = "none";
  double weight_decay = 0;
  double clip_seconds = 10;
  std::string folds;
  int fold = 0;
};

// Returns the signal that stopped the run after a checkpoint, or 0.
int train_detector(const DetectorTraining& options, const std::string& report_path);

}  // namespace kobushi
