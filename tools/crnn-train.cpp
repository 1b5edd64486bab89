#include "base/error.h"
#include "cli/tool.h"
#include "detector/training.h"
#include "labels/techniques.h"

namespace kobushi {
namespace {

cli::Options detector_options(DetectorTraining& options) {
  using cli::option;
  return {
      option("epochs", options.loop.epochs, "N", "the most epochs to train").range(1, 1e6),
      option("network", options.network, "KIND", "the paper's CRNN, or ours, which reads the pitch contour")
          .choices({"crnn", "contour"}),
      cli::flag("pitch", options.pitch, "give the CRNN the pitch on the Mel bands as a second channel"),
      classes_option(options.classes, "learn only these, not all that are labelled"),
      option("report", options.report, "LIST",
             "the classes that crnn-detect reports unless told otherwise; by default all"),
      option("loss", options.loss, "KIND",
             "cross-entropy, or focal loss with one alpha or with alpha for positives only")
          .choices({"bce", "focal", "focal-balanced"}),
      option("focal-alpha", options.focal_alpha, "X", "the weight in focal loss").range(0.001, 0.999),
      option("focal-gamma", options.focal_gamma, "X", "the exponent in focal loss").range(0, 10),
      option("learning-rate", options.rate, "X", "Adam's learning rate").range(0, 1e6),
      option("decay", options.decay, "KIND", "the rate stays, or warms up and falls to 0 along a cosine")
          .choices({"none", "cosine"}),
      option("weight-decay", options.weight_decay, "X", "AdamW's weight decay").range(0, 10),
      option("clip-seconds", options.clip_seconds, "S", "the length of an example").range(0.5, 60),
      option("folds-file", options.folds, "FILE",
             "split by these folds from singer-folds, not as the corpus is"),
      option("fold", options.fold, "K", "the fold to keep out for testing; the next one validates")
          .range(0, 1000),
  };
}

cli::Tool describe_tool(DetectorTraining& options) {
  return {
      .name = "crnn-train",
      .summary = "train a detector of singing techniques",
      .description =
          "Trains on random clips, and keeps the model with the lowest validation loss. The defaults are "
          "those of the paper's CRNN. After each epoch, every class gets the threshold and minimum length "
          "with the best F on the validation recordings, and these are stored in the model. Time that is "
          "labelled unknown counts for no class.\n"
          "Stopping, resuming, GPUs and several processes work as in joint-train.",
      .input =
          "A training set from corpus-prep --for crnn (the paper's recipe) or --for detector (the bundled "
          "detector's).",
      .output =
          "A line for each epoch with the validation loss and each class's tuned F; with --json, an object "
          "on each. The folder after --out gets best.safetensors, last.safetensors, checkpoint.safetensors "
          "and the logs.",
      .examples =
          {{"Train the paper's best system",
            "corpus-prep --for crnn vocals --labels labels --out paper\ncrnn-train --corpus paper --out crnn "
            "--loss focal --pitch"},
           {"Train ours on one fold",
            "crnn-train --corpus techniques --out fold0 --network contour --folds-file folds.tsv --fold 0"}},
      .options = loop_options(options.loop) + detector_options(options),
  };
}

void run(const DetectorTraining& options, const cli::Arguments& arguments) {
  if (options.fold > 0 && options.folds.empty()) throw UsageError("--fold needs --folds-file");
  if (const int signal = train_detector(options, arguments.output)) throw cli::Interrupted(signal);
}

}  // namespace
}  // namespace kobushi

int main(int argc, char** argv) {
  return kobushi::cli::main(argc, argv, kobushi::describe_tool, kobushi::run);
}
