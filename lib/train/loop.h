// The training loop that all trainers share.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/numeric.h"
#include "nn/weights.h"
#include "run/loop_options.h"
#include "train/team.h"

namespace kobushi {

struct StepResult {
  std::vector<std::string> utterances;  // the keys of this process's examples
  NamedTensors losses;                  // [examples] each, or a scalar for the whole batch
};

struct Validation {
  double score = 0;  // lower is better
  std::map<std::string, double> figures;
  std::map<std::string, std::vector<float>> audio;
  int rate = 0;
};

// What is trained. A step must depend only on the state, the step's number and `random`: then a run that is
// resumed goes on exactly as it would have.
class Task {
 public:
  Task() = default;
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;
  virtual ~Task() = default;

  // Gathers a step's examples, and returns what takes the step. It is called while a GPU is still busy with
  // the step before, so it must not touch the networks. `random` is the same for every member of the team.
  virtual std::function<StepResult()> prepare(int64_t step, Random& random) = 0;
  virtual Validation validate() = 0;

  virtual Json description() const = 0;
  // The tensors of the finished model.
  virtual NamedTensors model() const = 0;
  // The others that a checkpoint needs.
  virtual NamedTensors training_state() const = 0;
};

// Applies --threads and --seed. Call it before making any network.
void prepare_to_train(const LoopOptions& options, const Team& team);
bool trains_in_bf16(const LoopOptions& options, const Team& team);

// Trains to the end, or resumes. `settings` is whatever else decides the result; a folder that holds a run
// with other settings is refused. A line for each epoch goes to `report_path`. Returns the signal that
// stopped it after a checkpoint, or 0.
int train(Task& task, const Team& team, const LoopOptions& options, Json settings,
          const std::string& report_path);

}  // namespace kobushi
