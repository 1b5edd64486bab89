#include "base/error.h"
#include "base/report.h"
#include "cli/tool.h"
#include "joint/joint_train.h"

namespace kobushi {
namespace {

cli::Tool describe_tool(JointOptions& options) {
  return {
      .name = "joint-train",
      .summary = "train an acoustic model and a vocoder, apart or jointly",
      .description =
          "Trains a voice. In each epoch the vocoder's losses are p times their value on the acoustic "
          "model's Mel plus 1-p times their value on the recording's, and their gradient reaches the "
          "acoustic model. With p = 0 the two are separate stages that train side by side. By default p "
          "steps from 0 to 1 after three quarters of the epochs: joint fine-tuning.\n"
          "SIGINT and SIGTERM save a checkpoint and stop. The same command resumes, and on a CPU reaches the "
          "same weights as an unbroken run. A folder that holds anything but this run is refused. A loss "
          "that is not finite stops the run and keeps the last good checkpoint.\n"
          "Under mpirun, or for GPUs torchrun --no-python, the processes share each batch.",
      .input =
          "A training set from corpus-prep, and optionally a schedule from p-schedule and models to start "
          "from.",
      .output =
          "A line of validation figures for each epoch; with --json, an object on each. The folder after "
          "--out gets best.safetensors (by validation), last.safetensors, checkpoint.safetensors, log.jsonl "
          "and a TensorBoard event file with audio samples.",
      .examples =
          {{"Train a voice", "joint-train --corpus corpus --out run"},
           {"Train under a schedule",
            "p-schedule --epochs 200 --start 150 | joint-train --schedule - --corpus corpus --out scheduled"},
           {"Fine-tune the bundled voice",
            "joint-train --init voice --epochs 10 --corpus corpus --out tuned"}},
      .options = joint_options(options),
  };
}

void run(const JointOptions& options, const cli::Arguments& arguments) {
  if (!options.schedule_file.empty() && (options.schedule.epochs || options.schedule.shapes_p())) {
    report("the file after --schedule decides the epochs and p; --epochs to --shape are not used");
  }
  if (options.freeze != "none" && options.init.empty() &&
      (options.freeze == "acoustic" ? options.init_acoustic : options.init_vocoder).empty() &&
      options.schedule.final != 0.0) {
    throw UsageError(
        "--freeze {0} needs a trained one: give --init-{0}, or --final 0 to train the other alone",
        options.freeze);
  }
  if (const int signal = joint_train(options, arguments.output)) throw cli::Interrupted(signal);
}

}  // namespace
}  // namespace kobushi

int main(int argc, char** argv) {
  return kobushi::cli::main(argc, argv, kobushi::describe_tool, kobushi::run);
}
