#include "events/evaluation.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "base/report.h"
#include "events/figures.h"
#include "labels/singers.h"
#include "labels/techniques.h"

namespace kobushi {
namespace {

constexpr size_t kMaxClasses = 10'000;

struct Pair {
  const Recording* reference = nullptr;
  const Recording* estimate = nullptr;
};

std::map<std::string, Pair> paired(const std::vector<Recording>& reference,
                                   const std::vector<Recording>& estimate) {
  if (reference.size() == 1 && estimate.size() == 1 && !(reference[0].named && estimate[0].named)) {
    return {{reference[0].key, {reference.data(), estimate.data()}}};
  }
  std::map<std::string, Pair> pairs;
  for (const Recording& recording : reference) pairs[recording.key].reference = &recording;
  for (const Recording& recording : estimate) {
    // An empty file says that nothing was found anywhere.
    if (recording.named || !recording.events.empty() || pairs.contains(recording.key))
      pairs[recording.key].estimate = &recording;
  }
  if (!reference.empty() && !estimate.empty() && pairs.size() == reference.size() + estimate.size()) {
    throw Error("no recording is on both sides: the reference has '{}', and the estimate '{}'",
                reference[0].key, estimate[0].key);
  }
  return pairs;
}

std::vector<std::string> classes_in(const std::vector<Recording>& reference,
                                    const std::vector<Recording>& estimate) {
  std::set<std::string> labels;
  for (const auto* side : {&reference, &estimate}) {
    for (const Recording& recording : *side) {
      for (const Event& event : recording.events) labels.insert(event.label);
    }
  }
  if (labels.size() > kMaxClasses) throw Error("there are more than the limit of {} classes", kMaxClasses);
  return {labels.begin(), labels.end()};
}

// Also moves `end` on to the last offset.
std::vector<Span> spans_of(const Recording* recording, const std::map<std::string, size_t>& kinds,
                           double& end) {
  std::vector<Span> spans;
  for (size_t i = 0; recording != nullptr && i < recording->events.size(); ++i) {
    const Event& event = recording->events[i];
    if (const auto kind = kinds.find(event.label); kind != kinds.end()) {
      spans.push_back({.onset = event.onset, .offset = event.offset, .kind = kind->second});
      end = std::max(end, event.offset);
    }
  }
  return spans;
}

}  // namespace

Json evaluate_events(std::vector<Recording> reference, std::vector<Recording> estimate,
                     const EvaluationOptions& options) {
  const Scoring& scoring = options.scoring;
  Spellings spellings;
  if (!scoring.as_sed_eval) {
    spellings.apply(reference);
    spellings.apply(estimate);
  }
  std::vector<std::string> classes =
      options.classes.empty() ? classes_in(reference, estimate) : class_list(options.classes);
  std::map<std::string, size_t> kinds;
  for (std::string& name : classes)
    kinds.emplace(name = scoring.as_sed_eval ? name : spellings(name), kinds.size());

  const Singers singers(options.singers);
  const Counts none{.classes = std::vector<ClassCounts>(classes.size())};
  std::map<std::string, std::pair<Counts, Counts>> by_singer;  // by segments and by events
  Json result = {{"segment", scoring.segment},
                 {"collar", scoring.collar},
                 {"only_in_reference", Json::array()},
                 {"only_in_estimate", Json::array()}};
  const std::map<std::string, Pair> pairs = paired(reference, estimate);
  for (const auto& [key, pair] : pairs) {
    if (pair.reference == nullptr) result["only_in_estimate"].push_back(key);
    if (pair.estimate == nullptr) result["only_in_reference"].push_back(key);
    double end = 0;
    const std::vector<Span> wanted = spans_of(pair.reference, kinds, end);
    const std::vector<Span> got = spans_of(pair.estimate, kinds, end);
    if (end > options.duration.value_or(end))
      report(std::format("{}: events go on to {} s, and are cut at --duration", key, end));
    auto& [segments, events] =
        by_singer[options.bootstrap > 0
                      ? singers.of(*(pair.reference != nullptr ? pair.reference : pair.estimate))
                      : ""];
    segments += count_segments(wanted, got, classes.size(), options.duration.value_or(end), scoring);
    events += count_events(wanted, got, classes.size(), scoring);
  }
  if (options.bootstrap > 0 && by_singer.size() < 2)
    throw Error("intervals need two or more singers; name them with --singers");

  const auto figures = [&](Counts std::pair<Counts, Counts>::* basis) {
    Counts total = none;
    std::vector<Counts> parts;
    for (const auto& [singer, counts] : by_singer) total += parts.emplace_back(counts.*basis);
    Json made = figures_of(total, classes, scoring.as_sed_eval);
    if (options.bootstrap > 0)
      add_intervals(made, parts, classes, options.bootstrap, options.seed, scoring.as_sed_eval);
    return made;
  };
  result.update(figures(&std::pair<Counts, Counts>::first));
  result.update({{"events", figures(&std::pair<Counts, Counts>::second)}, {"files", pairs.size()}});
  if (options.bootstrap > 0) result["singers"] = by_singer.size();
  return result;
}

}  // namespace kobushi
