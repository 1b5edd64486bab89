#include "audio/reader.h"
#include "base/error.h"
#include "base/progress.h"
#include "cli/tool.h"
#include "events/statistics.h"
#include "events/tables.h"
#include "labels/event_reader.h"
#include "labels/techniques.h"

namespace kobushi {
namespace {

struct Settings {
  EventReading reading;
  std::string singers;
  std::string audio;
  bool json = false;
};

cli::Tool describe_tool(Settings& settings) {
  return {
      .name = "tech-stats",
      .summary = "count and time the techniques in a labelled set",
      .operands = {.usage = "LABELS...", .most = cli::kMany},
      .description =
          "For each technique: how often it occurs, for how long in all, the spread of its lengths in "
          "seconds, and its share of the time. Then how often each singer uses each. Shares need the "
          "recordings' lengths, which streams, TextGrids and JAMS files have, and --audio gives for the "
          "others.",
      .input = "Label files of any format, folders of them, or label streams.",
      .output = "Two tables and a summary, or JSON.",
      .examples = {{"Describe a labelled set", "tech-stats labels --audio vocals"},
                   {"Draw it", "tech-stats labels --json | stream-plot -o techniques.png"}},
      .options = cli::Options{cli::option("audio", settings.audio, "DIR",
                                          "take each recording's length from its audio, below this folder"),
                              singers_option(settings.singers), cli::json_option(settings.json)} +
                 event_reading_options(settings.reading),
  };
}

void take_durations(const std::string& folder, std::vector<Recording>& recordings) {
  const auto paths = audio_below(folder);
  Progress progress(static_cast<double>(recordings.size()));
  for (Recording& recording : recordings) {
    if (!paths.contains(recording.key)) throw Error("{}: has no audio for '{}'", folder, recording.key);
    recording.duration = audio_seconds(paths.at(recording.key).back());
    progress.advance(1);
  }
}

void run(const Settings& settings, const cli::Arguments& arguments) {
  std::vector<Recording> recordings = read_events(arguments.inputs(), settings.reading);
  Spellings().apply(recordings);
  if (!settings.audio.empty()) take_durations(settings.audio, recordings);
  const Json statistics = technique_statistics(recordings, Singers(settings.singers));
  cli::write_report(arguments, statistics, settings.json, statistics_text);
}

}  // namespace
}  // namespace kobushi

int main(int argc, char** argv) {
  return kobushi::cli::main(argc, argv, kobushi::describe_tool, kobushi::run);
}
