#include "base/output.h"
#include "base/report.h"
#include "cli/tool.h"
#include "import/import.h"
#include "stream/recipe.h"

namespace kobushi {
namespace {

struct Settings {
  ImportOptions vocoder;
  bool json = false;
};

cli::Tool describe_tool(Settings& settings) {
  ImportOptions& options = settings.vocoder;
  return {
      .name = "model-import",
      .summary = "make a model file of a vocoder that was trained in Python",
      .operands = {.usage = "CHECKPOINT", .least = 1, .most = 1},
      .description =
          "Takes the original HiFi-GAN, ParallelWaveGAN's HiFi-GAN, SpeechT5's, and openvpi's NSF-HiFiGAN. "
          "The family is told by the config and the tensors, and the model gets that family's Mel recipe, so "
          "wav2mel --for it makes what it was trained on. It can also start joint-train, after "
          "--init-vocoder.\n"
          "The checkpoint is read without Python. Only tensors are built, and nothing that its pickle names "
          "is run.",
      .input =
          "A checkpoint from torch.save (legacy or zip) or safetensors, and the config that it was trained "
          "with.",
      .output =
          "A model file. It does not change the weights' licence; record that with --licence. With --json "
          "the model's description goes to standard output, so the model needs -o.",
      .examples = {{"Import a vocoder", "model-import generator_v1 --config config.json -o lj.safetensors"},
                   {"Use it",
                    "wav2mel --for lj.safetensors take.wav | vocode --model lj.safetensors > again.wav"}},
      .options =
          cli::Options{cli::option("config", options.config, "FILE",
                                   "the vocoder's config.json or config.yml; by default the one beside it"),
                       cli::option("stats", options.statistics, "FILE",
                                   "ParallelWaveGAN's stats.h5 or stats.npy; by default the one beside it"),
                       cli::json_option(settings.json)} +
          cli::terms_options(options.licence, options.credit),
  };
}

void run(const Settings& settings, const cli::Arguments& arguments) {
  if (settings.json && arguments.output == "-") throw UsageError("--json needs -o for the model");
  const Json model = import_vocoder(arguments.operands[0], settings.vocoder, arguments.output);
  if (settings.json) return write_file("-", dump_json(model, 2) + '\n', Output::Content::kText);
  report(std::format("imported {}: {}", model["family"].get<std::string>(),
                     describe(model["recipe"].get<Recipe>())));
}

}  // namespace
}  // namespace kobushi

int main(int argc, char** argv) {
  return kobushi::cli::main(argc, argv, kobushi::describe_tool, kobushi::run);
}
