#include <filesystem>

#include "cli/tool.h"
#include "convert/summary.h"
#include "model/model_file.h"

namespace kobushi {
namespace {

struct Settings {
  bool json = false;
};

cli::Tool describe_tool(Settings& settings) {
  return {
      .name = "stream-info",
      .summary = "tell what a stream or a model holds",
      .operands = {.usage = "[FILE]", .most = 1, .usual = {"voice", "detector"}},
      .description =
          "For a stream, lists each utterance with its length, its tracks, their range and their recipe. It "
          "reads to the end, so it also tells whether the stream is whole. For a model, prints its "
          "description: recipe, networks, phonemes, singers, licence and credit.",
      .input = "A stream or a model file, or the name of a bundled model.",
      .output = "Text, or with --json one JSON object.",
      .examples = {{"Look at a stream", "wav2mel take.flac | stream-info"},
                   {"Look at the bundled voice", "stream-info voice"}},
      .options = {cli::json_option(settings.json)},
  };
}

void run(const Settings& settings, const cli::Arguments& arguments) {
  const std::string name = arguments.inputs()[0];
  const Json summary = summarise(Input(std::filesystem::is_regular_file(name) ? name : model_path(name)));
  cli::write_report(arguments, summary, settings.json, summary_text);
}

}  // namespace
}  // namespace kobushi

int main(int argc, char** argv) {
  return kobushi::cli::main(argc, argv, kobushi::describe_tool, kobushi::run);
}
