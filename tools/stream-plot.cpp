#include "base/error.h"
#include "base/file_kind.h"
#include "base/output.h"
#include "base/text.h"
#include "cli/tool.h"
#include "plot/chart.h"
#include "plot/plot.h"
#include "stream/reader.h"

namespace kobushi {
namespace {

cli::Tool describe_tool(PlotOptions& options) {
  return {
      .name = "stream-plot",
      .summary = "draw the spectrogram, pitch and labels of a stream, or a table",
      .operands = {.usage = "[FILE...]", .most = cli::kMany},
      .description = std::format(
          "Draws a panel for each utterance, all on one time axis: the top 80 dB of the Mel spectrogram, the "
          "pitch curve over the notes, and a lane for each label track. At most {} utterances fit.\n"
          "Tables of numbers, such as p-schedule's, become curves over their first column. A table whose "
          "rows have names "
          "becomes a panel of dots for each column.",
          kMaxPanels),
      .input = "Streams, or tables with a heading over each column or none.",
      .output = "A PNG picture.",
      .examples = {{"Draw a sung score", "am-infer song.musicxml | stream-plot -o song.png"},
                   {"Compare two takes", "wav2mel first.flac second.flac | stream-plot -o takes.png"},
                   {"Draw a schedule",
                    "p-schedule --epochs 100 --start 25 --rate 10 | stream-plot -o p.png"}},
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
  std::vector<ChartTable> tables;
  for (const std::string& path : arguments.inputs()) {
    Input input(path);
    if (file_kind(input) == FileKind::kOther) {
      const std::string text = read_text(input);
      tables.push_back(at_place(input.name(), [&] { return parse_chart_table(text, key_of(path)); }));
      continue;
    }
    StreamReader reader(input);
    while (std::optional<Utterance> utterance = reader.next_utterance()) {
      if (utterances.size() == kMaxPanels)
        throw Error("more than {} utterances; pick one with stream-conv --to kbs --key", kMaxPanels);
      utterances.push_back(std::move(*utterance));
    }
  }
  if (!tables.empty() && !utterances.empty()) throw UsageError("give streams or tables, not both");
  output.write(tables.empty() ? plot_png(utterances, options) : chart_png(tables, options.width));
  output.commit();
}

}  // namespace
}  // namespace kobushi

int main(int argc, char** argv) {
  return kobushi::cli::main(argc, argv, kobushi::describe_tool, kobushi::run);
}
