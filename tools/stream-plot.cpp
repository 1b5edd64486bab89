#include "base/error.h"
#include "base/output.h"
#include "base/text.h"
#include "cli/tool.h"
#include "plot/plot.h"

namespace kobushi {
namespace {

struct Settings {
  PlotOptions plot;
  int width = Picture().width;
  std::optional<std::string> format;
};

cli::Tool describe_tool(Settings& settings) {
  Overlays& overlays = settings.plot.overlays;
  PanelOptions& panels = settings.plot.panels;
  return {
      .name = "stream-plot",
      .summary = "draw streams, techniques, statistics and training curves",
      .operands = {.usage = "[FILE...]", .most = cli::kMany},
      .description =
          std::format("Draws a panel for each of up to {} utterances, all on the same axes: the top 80 dB of "
                      "the Mel spectrogram, the pitch curve on note names over the notes, and a lane for "
                      "each label track and each technique. A lane has the reference in its upper half. A "
                      "stream's own techniques stand in for whichever of --events and --reference is not "
                      "given. Label files are paired with the utterances by name.\n"
                      "A training run becomes a chart of each loss, and several runs share their charts. "
                      "What tech-stats --json prints becomes charts of counts, lengths and singers. Tables "
                      "of numbers, such as p-schedule's, become curves over their first column, and a table "
                      "whose rows have names a panel of dots for each column.\n"
                      "Latin, Japanese, Chinese and Korean text is set in bundled fonts, and other scripts "
                      "in the machine's.",
                      kMaxTakes),
      .input =
          "Streams; or runs' folders or their log.jsonl; or tech-stats' JSON; or tables, with a heading over "
          "each column or none.",
      .output = "A PNG or SVG picture. An SVG needs no fonts to be seen, and its text can be searched.",
      .examples = {{"Draw a sung score with its lyrics",
                    "am-infer song.musicxml | stream-plot --score song.musicxml -o song.svg"},
                   {"Draw what the detector finds beside the reference",
                    "wav2mel --for detector take.flac > take.kbs\ncrnn-detect take.kbs | stream-plot "
                    "take.kbs --events - --reference truth.tsv -o take.png"},
                   {"Compare two takes", "wav2mel take.flac take.wav | stream-plot --columns 2 -o takes.png"},
                   {"Draw a schedule", "p-schedule --epochs 100 --start 25 --rate 10 | stream-plot -o p.png"},
                   {"Draw a run's losses",
                    "joint-train --corpus corpus --out run\nstream-plot run -o losses.png"}},
      .options =
          cli::Options{
              cli::option("events", overlays.events, "FILE",
                          "the techniques to draw, from a label file of any format"),
              cli::option("reference", overlays.reference, "FILE", "the true techniques, to draw above them"),
              cli::option("score", overlays.score, "FILE",
                          "draw this score's notes and lyrics, at its own times"),
              part_option(overlays.choice), transpose_option(overlays.transpose),
              cli::option("from", panels.from, "S", "the second at which to start").range(0, 1e7),
              cli::option("duration", panels.duration, "S",
                          "draw this much of each recording; by default all")
                  .range(0.001, 1e7),
              cli::option("wrap", panels.wrap, "S", "go on in a new panel every so many seconds")
                  .range(0.1, 1e7),
              cli::option("columns", panels.columns, "N", "how many panels stand side by side")
                  .range(1, kMaxTakes),
              cli::option("width", settings.width, "N", "width in pixels").range(200, 16000),
              cli::option("format", settings.format, "FORMAT",
                          "the picture's format; by default svg if the name after -o ends so")
                  .choices({"png", "svg"})} +
          event_reading_options(overlays.reading),
  };
}

void run(const Settings& settings, const cli::Arguments& arguments) {
  const std::string name = lower(arguments.output);
  for (const char* other : {".pdf", ".eps", ".jpg", ".jpeg"}) {
    if (name.ends_with(other)) throw UsageError("draws PNG and SVG, not {}", other);
  }
  const Picture picture{.width = settings.width,
                        .format = settings.format.value_or(name.ends_with(".svg") ? "svg" : "png")};
  Output output(arguments.output, Output::Content::kBinary);
  output.write(plot(arguments.inputs(), settings.plot, picture));
  output.commit();
}

}  // namespace
}  // namespace kobushi

int main(int argc, char** argv) {
  return kobushi::cli::main(argc, argv, kobushi::describe_tool, kobushi::run);
}
