// Training a voice. This header needs no LibTorch.
#pragma once

#include "joint/options.h"

namespace kobushi {

// Returns the signal that stopped the run after a checkpoint, or 0.
int joint_train(JointOptions options, const std::string& report_path);

}  // namespace kobushi
