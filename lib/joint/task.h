// A step of joint training, and its validation.
#pragma once

#include <memory>
#include <vector>

#include "joint/networks.h"
#include "train/loop.h"

namespace kobushi {

// `schedule` has p for each epoch. The arguments that are references must outlive the task.
std::unique_ptr<Task> make_joint_task(const JointOptions& options, std::vector<double> schedule,
                                      Networks networks, const Corpus& corpus, const Team& team);

}  // namespace kobushi
