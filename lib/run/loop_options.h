#pragma once

#include <optional>
#include <string>

#include "cli/option.h"

namespace kobushi {

// What every trainer takes.
struct LoopOptions {
  std::string corpus;
  std::string out;
  int epochs = 100;
  int epoch_steps = 100;
  int batch = 16;
  int patience = 0;
  int seed = 0;
  std::string precision = "auto";
  std::string licence;
  std::string credit;
  bool half = false;

  // These may change between the sittings of one run.
  std::optional<int> until;
  std::string fork;
  int checkpoint_steps = 0;
  std::string device = "auto";
  bool eager = false;
  int threads = 0;
  bool json = false;
};

inline cli::Options loop_options(LoopOptions& loop) {
  using cli::option;
  return cli::Options{
             option("corpus", loop.corpus, "DIR", "a training set from corpus-prep").required(),
             option("out", loop.out, "DIR",
                    "the run's folder; the same command resumes the run that is there")
                 .required(),
             option("epoch-steps", loop.epoch_steps, "N", "steps from one validation to the next")
                 .range(1, 1e7),
             option("batch", loop.batch, "N", "examples in a step, over all processes together")
                 .range(1, 4096),
             option("patience", loop.patience, "N",
                    "stop after this many epochs without a better validation; 0 never does")
                 .range(0, 1e6),
             option("precision", loop.precision, "KIND", "of matrix products; auto is bf16 on a GPU")
                 .choices({"auto", "fp32", "bf16"}),
             cli::flag("half", loop.half, "store the model's weights as float16, in half the space"),
             option("checkpoint-steps", loop.checkpoint_steps, "N",
                    "also save a checkpoint every N steps, not only after each epoch")
                 .range(0, 1e7),
             cli::seed_option(loop.seed),
             cli::device_option(loop.device),
             cli::flag("eager", loop.eager, "on a GPU, launch each kernel, and record no CUDA graphs"),
             cli::threads_option(loop.threads),
             cli::json_option(loop.json)} +
         cli::terms_options(loop.licence, loop.credit);
}

}  // namespace kobushi
