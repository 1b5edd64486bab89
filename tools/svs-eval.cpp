#include "base/text.h"
#include "cli/tool.h"
#include "metrics/opinion.h"
#include "metrics/synthesis_report.h"
#include "metrics/tables.h"

namespace kobushi {
namespace {

struct Settings {
  std::string align = "dtw";
  bool mos = false;
  bool json = false;
  int threads = 0;
};

cli::Tool describe_tool(Settings& settings) {
  return {
      .name = "svs-eval",
      .summary = "score synthesized singing against recordings",
      .operands = {.usage = "REF OUT", .least = 2, .most = cli::kMany},
      .description =
          "Both sides are read at 24 kHz and analysed every 12.5 ms: F0 by wav2mel's tracker, and "
          "Mel-cepstra of order 34 (alpha 0.46, without c0) from a pitch-adaptive envelope. Frames are "
          "paired by dynamic time warping on the cepstra, or in step.\n"
          "MCD is the mean of 10 / ln 10 * sqrt(2 * sum of squared differences) over the pairs whose "
          "reference is voiced. Log-F0 RMSE is in natural log, over pairs voiced on both sides. Semitone "
          "accuracy is the share of pairs with a voiced reference in which both round to the same note. "
          "Voicing error is the share of all pairs whose voicing differs. The variance ratio is the output's "
          "variance over the reference's, for each cepstral coefficient over the voiced frames, averaged; "
          "below 1 is over-smoothed. Overall figures are plain means over the files.\n"
          "ESPnet's figures are not comparable: its MCD includes c0 and silence, its tracker stops at 800 "
          "Hz, and its semitone accuracy counts two unvoiced frames as correct.\n"
          "With --mos, REF is a listening test's key and the others are its ratings. Each system gets its "
          "mean opinion score, with a 95% interval by Student's t over all of its ratings.",
      .input =
          "Two audio files, or folders whose files are paired by stem. Every output must have a recording. "
          "With --mos, a table of sample and system, and tables of listener, sample and rating from 1 to 5.",
      .output =
          "A table with a row for each file, or JSON with mcd_db, log_f0_rmse, semitone_accuracy, "
          "voicing_error and variance_ratio, overall and under files. Shares are fractions.",
      .examples = {{"Score a folder of outputs", "svs-eval recordings sung"},
                   {"Score a listening test", "svs-eval --mos listening-key.tsv ratings-*.csv"}},
      .options =
          {cli::option("align", settings.align, "KIND", "how frames are paired").choices({"dtw", "step"}),
           cli::flag("mos", settings.mos, "turn listeners' ratings into mean opinion scores"),
           cli::json_option(settings.json), cli::threads_option(settings.threads)},
  };
}

Json opinion_scores(const std::vector<std::string>& paths) {
  std::optional<Opinions> opinions;
  for (const std::string& path : paths) {
    parse_text_file(Input(path), [&](const std::string& text) {
      if (opinions) return opinions->add(text);
      opinions.emplace(text);
    });
  }
  return opinions->scores();
}

void run(const Settings& settings, const cli::Arguments& arguments) {
  const std::vector<std::string>& paths = arguments.operands;
  if (!settings.mos && paths.size() > 2) throw UsageError("unexpected argument '{}'", paths[2]);
  const Alignment alignment = settings.align == "dtw" ? Alignment::kDtw : Alignment::kStep;
  const Json result = settings.mos ? opinion_scores(paths)
                                   : evaluate_synthesis(paths[0], paths[1], alignment, settings.threads);
  cli::write_report(arguments, result, settings.json, settings.mos ? opinion_table : synthesis_table);
}

}  // namespace
}  // namespace kobushi

int main(int argc, char** argv) {
  return kobushi::cli::main(argc, argv, kobushi::describe_tool, kobushi::run);
}
