#include "base/error.h"
#include "base/output.h"
#include "base/text.h"
#include "cli/tool.h"
#include "plot/plot.h"
#include "stream/reader.h"

namespace kobushi {
namespace {

cli::Tool describe_tool(PlotOptions& options) {
  return {
      .name = "stream-plot",
      .summary = "draw the spectrogram, pitch and labels of a stream",
      .operands = {.usage = "[FILE...]", .most = cli::kMany},
      .description = std::format(
          "Draws a panel for each utterance, all on one time axis: the top 80 dB of the Mel spectrogram, the "
          "pitch curve over the notes, and a lane for each label track. At most {} utterances fit.",
          kMaxPanels),
      .input = "Streams.",
      .output = "A PNG picture.",
      .examples = {{"Draw a sung score", "am-infer song.musicxml | stream-plot -o song.png"},
                   {"Compare two takes", "wav2mel first.flac second.flac | stream-plot -o takes.png"}},
      .options = {cli::option("width", options.width, "N", "width in pixels").range(200, 16000),
                  cli::option("from", options.from, "SECONDS", "where to start").range(0, 1e7),
                  cli::option("to", options.to, "SECONDS", "where to stop; 0 is the end").range(0, 1e7)},
  };
}

void run(const PlotOptions& options, const cli::Arguments& arguments) {
  for (const char* other : {".svg", ".pdf", ".jpg", ".jpeg"}) {
    if (lower(arguments.output).ends_with(other)) throw UsageError("draws PNG, not {}", other);
  }
  Output output(arguments.output, Output::Content::kBinary);
  std::vector<Utterance> utterances;
  for (const std::string& path : arguments.inputs()) {
    StreamReader reader(path);
    while (std::optional<Utterance> utterance = reader.next_utterance()) {
      if (utterances.size() == kMaxPanels)
        throw Error("more than {} utterances; pick one with stream-conv --to kbs --key", kMaxPanels);
      utterances.push_back(std::move(*utterance));
    }
  }
  output.write(plot_png(utterances, options));
  output.commit();
}

}  // namespace
}  // namespace kobushi

int main(int argc, char** argv) {
  return kobushi::cli::main(argc, argv, kobushi::describe_tool, kobushi::run);
}
