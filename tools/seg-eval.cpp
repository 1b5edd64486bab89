#include "base/error.h"
#include "base/report.h"
#include "base/text.h"
#include "cli/tool.h"
#include "events/evaluation.h"
#include "events/tables.h"
#include "labels/event_reader.h"
#include "labels/singers.h"
#include "labels/techniques.h"

namespace kobushi {
namespace {

struct Settings {
  EvaluationOptions evaluation;
  EventReading reading;
  bool json = false;
};

cli::Tool describe_tool(Settings& settings) {
  EvaluationOptions& options = settings.evaluation;
  return {
      .name = "seg-eval",
      .summary = "score detected events against a reference",
      .operands = {.usage = "REF [EST]", .least = 1, .most = 2},
      .description =
          "Gives precision, recall, F and error rate for each class, over all (micro) and as the mean of the "
          "classes (macro), by segments and by events. An event switches on each segment that it overlaps. "
          "It is a hit if its onset is within the collar, and its offset within the larger of the collar and "
          "a share of the reference's length.\n"
          "Times are compared as integers, aliases of a technique are one class, and a class that is never "
          "predicted scores 0. --sed-eval gives the figures of sed_eval 0.2.1 instead: 0.15 s falls in the "
          "segment before, labels are compared as spelled, and macro figures skip classes that are "
          "undefined.\n"
          "Recordings are paired by name, without folder and audio extension. One that the other side lacks "
          "is reported, and scored against no events.",
      .input =
          "Label files of any format, folders of them, or label streams. EST is standard input by default.",
      .output =
          "Tables, or JSON with micro_f, macro_f and classes.NAME.f for segments, and the same under events. "
          "Figures are fractions, and null where undefined.",
      .examples = {{"Score a vibrato of one second, of which the first half was found",
                    "echo '1 2 vibrato' > wanted.txt\necho '1 1.5 vibrato' | seg-eval wanted.txt --json | jq "
                    "-c '[.micro_precision, .micro_recall]'",
                    "[1.0,0.5]"},
                   {"Score the detector",
                    "wav2mel --for detector take.flac | crnn-detect | seg-eval truth.tsv"},
                   {"With intervals by singer",
                    "seg-eval labels detected --bootstrap 1000 --singers singers.tsv"}},
      .options =
          cli::Options{
              cli::option("segment", options.scoring.segment, "S", "the length of a segment in seconds")
                  .range(0.0001, 86400),
              cli::option("collar", options.scoring.collar, "S", "how far an event's edges may be off")
                  .range(0, 86400),
              cli::option("length-share", options.scoring.length_share, "X",
                          "how far its offset may be off, by its length")
                  .range(0, 1),
              cli::flag("onset-only", options.scoring.onset_only, "match events by onset alone"),
              classes_option(options.classes, "score only these"),
              cli::option("duration", options.duration, "S",
                          "score this much of each recording; by default up to its last event")
                  .range(0, 8640000),
              cli::flag("sed-eval", options.scoring.as_sed_eval, "compute as sed_eval does, quirks included"),
              cli::option("bootstrap", options.bootstrap, "N",
                          "give 95% intervals of F from N draws of singers")
                  .range(0, 100000),
              singers_option(options.singers), cli::seed_option(options.seed),
              cli::json_option(settings.json)} +
          event_reading_options(settings.reading),
  };
}

void run(const Settings& settings, const cli::Arguments& arguments) {
  const std::string estimate = arguments.operands.size() > 1 ? arguments.operands[1] : "-";
  if (arguments.operands[0] == "-" && estimate == "-")
    throw UsageError("REF and EST cannot both be standard input");
  std::vector<Recording> reference = read_events({arguments.operands[0]}, settings.reading);
  const Json result =
      evaluate_events(std::move(reference), read_events({estimate}, settings.reading), settings.evaluation);
  for (const std::string side : {"reference", "estimate"}) {
    std::vector<std::string> keys = result["only_in_" + side];
    const size_t count = keys.size();
    if (count > 5) keys = {keys[0], keys[1], keys[2], "..."};
    if (count > 0)
      report(std::format("only in the {}, and scored against no events ({}): {}", side, count,
                         join(keys, ", ")));
  }
  cli::write_report(arguments, result, settings.json, evaluation_text);
}

}  // namespace
}  // namespace kobushi

int main(int argc, char** argv) {
  return kobushi::cli::main(argc, argv, kobushi::describe_tool, kobushi::run);
}
