#include "base/output.h"
#include "cli/tool.h"
#include "metrics/synthesis_report.h"

namespace kobushi {
namespace {

struct Settings {
  std::string align = "dtw";
  bool json = false;
  int threads = 0;
};

cli::Tool describe_tool(Settings& settings) {
  return {
      .name = "svs-eval",
      .summary = "score synthesized singing against recordings",
      .operands = {.usage = "REF OUT", .least = 2, .most = 2},
      .description =
          "Both sides are read at 24 kHz and analysed every 12.5 ms: F0 by wav2mel's tracker, and "
          "Mel-cepstra of order 34 "
          "(alpha 0.46, without c0) from a pitch-adaptive envelope. Frames are paired by dynamic time "
          "warping on the cepstra, "
          "or in step.\n"
          "MCD is the mean of 10 / ln 10 * sqrt(2 * sum of squared differences) over the pairs whose "
          "reference is voiced. "
          "Log-F0 RMSE is in natural log, over pairs voiced on both sides. Semitone accuracy is the share of "
          "pairs with a voiced "
          "reference in which both round to the same note. Voicing error is the share of all pairs whose "
          "voicing differs. "
          "Overall figures are plain means over the files.\n"
          "ESPnet's figures are not comparable: its MCD includes c0 and silence, its tracker stops at 800 "
          "Hz, and its semitone "
          "accuracy counts two unvoiced frames as correct.",
      .input =
          "Two audio files, or folders whose files are paired by stem. Every output must have a recording.",
      .output =
          "A table with a row for each file, or JSON with mcd_db, log_f0_rmse, semitone_accuracy and "
          "voicing_error, "
          "overall and under files. Shares are fractions.",
      .examples = {{"Score a folder of outputs", "svs-eval recordings sung"}},
      .options =
          {cli::option("align", settings.align, "KIND", "how frames are paired").choices({"dtw", "step"}),
           cli::json_option(settings.json), cli::threads_option(settings.threads)},
  };
}

void run(const Settings& settings, const cli::Arguments& arguments) {
  const Alignment alignment = settings.align == "dtw" ? Alignment::kDtw : Alignment::kStep;
  const Json result =
      evaluate_synthesis(arguments.operands[0], arguments.operands[1], alignment, settings.threads);
  write_file(arguments.output, settings.json ? dump_json(result, 2) + '\n' : synthesis_table(result),
             Output::Content::kText);
}

}  // namespace
}  // namespace kobushi

int main(int argc, char** argv) {
  return kobushi::cli::main(argc, argv, kobushi::describe_tool, kobushi::run);
}
