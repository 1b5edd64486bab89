#include "plot/plot.h"

#include <filesystem>

#include "base/file_kind.h"
#include "base/paths.h"
#include "base/text.h"
#include "plot/statistics.h"
#include "plot/table.h"
#include "plot/training.h"
#include "stream/reader.h"

namespace kobushi {
namespace {

namespace fs = std::filesystem;

// Only one of these may be filled.
struct Subjects {
  std::vector<Utterance> utterances;
  std::vector<ChartTable> tables;
  std::optional<TrainingCurves> runs;
  std::vector<std::pair<std::string, Json>> statistics;  // each with its input's name
};

// A log is named after its run's folder.
std::string run_name(const std::string& log) {
  return key_of(log) == "log" ? fs::absolute(log).lexically_normal().parent_path().filename().string()
                              : key_of(log);
}

void add_text(const std::string& path, const std::string& name, const std::string& text, Subjects& subjects) {
  if (TrainingCurves::is_log(text)) {
    (subjects.runs ? *subjects.runs : subjects.runs.emplace()).add(run_name(path), text);
  } else if (trim(text).starts_with('{')) {
    subjects.statistics.emplace_back(name, parse_json(text));
  } else if (text.starts_with("technique ") && text.find("\n\nsinger ") != std::string::npos) {
    throw Error("is tech-stats' text; to draw it, add --json there");
  } else {
    subjects.tables.push_back(parse_chart_table(text, key_of(path)));
  }
}

Subjects read_subjects(const std::vector<std::string>& paths) {
  Subjects subjects;
  for (const std::string& given : paths) {
    const std::string path = fs::is_directory(given) ? given + "/log.jsonl" : given;
    Input input(path);
    if (file_kind(input) == FileKind::kOther) {
      parse_text_file(input, [&](const std::string& text) { add_text(path, input.name(), text, subjects); });
      continue;
    }
    for (StreamReader reader(input); std::optional<Utterance> utterance = reader.next_utterance();) {
      if (subjects.utterances.size() == kMaxTakes)
        throw Error("more than {} utterances; pick one with stream-conv --to kbs --key", kMaxTakes);
      subjects.utterances.push_back(std::move(*utterance));
    }
  }
  return subjects;
}

}  // namespace

std::string plot(const std::vector<std::string>& paths, const PlotOptions& options, const Picture& picture) {
  Subjects subjects = read_subjects(paths);
  const Overlays& overlays = options.overlays;
  const bool of_takes = !subjects.utterances.empty() || !overlays.events.empty() ||
                        !overlays.reference.empty() || !overlays.score.empty();
  if (std::ssize(subjects.statistics) + int{of_takes} + int{!subjects.tables.empty()} +
          int{subjects.runs.has_value()} >
      1) {
    throw UsageError(
        "draws streams, tables, training logs or one set of statistics, not a mix; label files go after "
        "--events or --reference");
  }
  if (!subjects.tables.empty()) return draw_tables(subjects.tables, picture);
  if (subjects.runs) return draw_charts(subjects.runs->charts(), picture);
  if (!subjects.statistics.empty())
    return at_place(subjects.statistics[0].first,
                    [&] { return draw_statistics(subjects.statistics[0].second, picture); });
  return draw_panels(takes_of(std::move(subjects.utterances), overlays), options.panels, picture);
}

}  // namespace kobushi
