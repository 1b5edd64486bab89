#include "detector/split.h"

#include <algorithm>
#include <set>

#include "base/report.h"
#include "base/text.h"
#include "events/folds.h"
#include "labels/techniques.h"

namespace kobushi {

Split split_of(const Corpus& corpus, const DetectorTraining& options) {
  Folds folds;
  int count = 1;
  if (!options.folds.empty()) {
    folds = parse_text_file(Input(options.folds), parse_folds);
    for (const auto& [singer, fold] : folds) count = std::max(count, fold + 1);
    if (options.fold >= count) throw UsageError("--fold must be below the {} folds", count);
  }
  Split split;
  for (const Song& song : corpus.songs()) {
    if (!song.events)
      throw Error("{}: has no technique labels; make it with corpus-prep --for detector, or --for crnn",
                  options.loop.corpus);
    if (!folds.empty() && !folds.contains(song.singer))
      throw Error("{}: has no fold for the singer '{}'", options.folds, song.singer);
    if (!folds.empty() && folds[song.singer] == options.fold) continue;
    const bool validates = folds.empty() ? song.validation : folds[song.singer] == (options.fold + 1) % count;
    (validates ? split.validation : split.training).push_back(&song);
  }
  if (split.training.empty() || split.validation.empty())
    throw Error("there must be recordings both to train on and to validate on");
  return split;
}

std::vector<Decision> classes_of(const Split& split, const DetectorTraining& options) {
  std::set<std::string> labelled;
  for (const Song* song : split.training) {
    for (const Event& event : *song->events) labelled.insert(event.label);
  }
  labelled.erase(std::string(kUnknown));
  if (labelled.empty()) throw Error("the training recordings have no events");
  std::vector<Decision> decisions;
  for (const std::string& name : options.classes.empty() ? std::vector(labelled.begin(), labelled.end())
                                                         : class_list(options.classes)) {
    const auto found = std::ranges::find(labelled, lower(name), lower);
    if (found == labelled.end())
      report(std::format("the training recordings have no {}, so the model will not report it", name));
    decisions.push_back({.name = found == labelled.end() ? name : *found,
                         .reported = found != labelled.end() && options.report.empty()});
  }
  for (const std::string& name :
       options.report.empty() ? std::vector<std::string>() : class_list(options.report)) {
    const auto found = std::ranges::find(decisions, name, &Decision::name);
    if (found == decisions.end())
      throw UsageError("--report names '{}', which is not among the classes", name);
    found->reported = true;
  }
  return decisions;
}

}  // namespace kobushi
