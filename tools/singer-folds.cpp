#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "cli/tool.h"
#include "events/folds.h"
#include "labels/event_reader.h"
#include "labels/techniques.h"

namespace kobushi {
namespace {

struct Settings {
  int folds = 7;
  std::string classes;
  std::string singers;
  std::optional<int> list;
  EventReading reading;
  int seed = 0;
  bool json = false;
};

cli::Tool describe_tool(Settings& settings) {
  return {
      .name = "singer-folds",
      .summary = "deal singers into folds that are balanced by technique",
      .operands = {.usage = "[LABELS...]", .most = cli::kMany},
      .description =
          "No singer is in two folds, and the folds differ by at most one singer. A seeded search first "
          "gives every fold every class where it can, and then evens out each class's labelled time.",
      .input = "Label files of any format, folders of them, or label streams.",
      .output =
          "Under a header, a row of singer and fold (from 0), as crnn-train --folds-file reads it. JSON also "
          "lists each fold's recordings.",
      .examples = {{"Make the paper's seven folds",
                    "singer-folds --folds 7 --classes paper9 labels > folds.tsv"},
                   {"List the recordings of the first",
                    "singer-folds --folds 7 --classes paper9 --list 0 labels"}},
      .options = cli::Options{cli::option("folds", settings.folds, "N", "how many folds").range(2, 1000),
                              classes_option(settings.classes, "balance only these"),
                              cli::option("list", settings.list, "K",
                                          "print only the names of this fold's recordings")
                                  .range(0, 999),
                              singers_option(settings.singers), cli::seed_option(settings.seed),
                              cli::json_option(settings.json)} +
                 event_reading_options(settings.reading),
  };
}

void run(const Settings& settings, const cli::Arguments& arguments) {
  if (settings.list >= settings.folds) throw UsageError("--list must be below the {} folds", settings.folds);
  std::vector<Recording> recordings = read_events(arguments.inputs(), settings.reading);
  Spellings().apply(recordings);
  if (!settings.classes.empty()) {
    const std::vector<std::string> classes = class_list(settings.classes);
    for (Recording& recording : recordings) {
      std::erase_if(recording.events, [&](const Event& event) {
        return std::ranges::count(classes, lower(event.label), lower) == 0;
      });
    }
  }
  const Singers singers(settings.singers);
  const Folds folds = balanced_folds(recordings, singers, settings.folds, settings.seed);
  std::vector<std::vector<std::string>> keys(settings.folds);
  for (const Recording& recording : recordings)
    keys[folds.at(singers.of(recording))].push_back(recording.key);
  if (settings.list)
    return cli::write_report(arguments, keys[*settings.list], settings.json,
                             [](const Json& listed) { return join(listed, "\n") + '\n'; });
  cli::write_report(arguments, {{"singers", folds}, {"recordings", keys}}, settings.json,
                    [&](const Json&) { return folds_text(folds); });
}

}  // namespace
}  // namespace kobushi

int main(int argc, char** argv) {
  return kobushi::cli::main(argc, argv, kobushi::describe_tool, kobushi::run);
}
