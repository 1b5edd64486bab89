#include "events/decision.h"

#include <algorithm>
#include <array>

#include "events/figures.h"

namespace kobushi {
namespace {

constexpr double kBridgedSeconds = 0.05;
constexpr double kNoiseInF = 0.002;
constexpr int kThresholdSteps = 20;
constexpr std::array kMinSeconds = {0.03, 0.06, 0.1, 0.15, 0.2, 0.3};

std::vector<Span> spans_of(std::span<const Event> events, const std::string& name, double min_seconds) {
  std::vector<Span> spans;
  for (const Event& event : events) {
    if (event.label == name && event.offset - event.onset >= min_seconds - 1e-9)
      spans.push_back({.onset = event.onset, .offset = event.offset});
  }
  return spans;
}

}  // namespace

EventFinder::EventFinder(std::vector<Decision> decisions, Recipe clock)
    : decisions_(std::move(decisions)), clock_(std::move(clock)), runs_(decisions_.size()) {}

void EventFinder::close(size_t kind) {
  const auto [first, end] = std::exchange(runs_[kind], {});
  if (first < 0 ||
      static_cast<double>(end - first) / clock_.frame_rate() < decisions_[kind].min_seconds - 1e-9)
    return;
  const auto edge = [&](int64_t frame) {
    return to_seconds(to_ticks(std::max(0.0, clock_.frame_seconds(frame) - 0.5 / clock_.frame_rate())));
  };
  events_.push_back({.onset = edge(first), .offset = edge(end), .label = decisions_[kind].name});
}

void EventFinder::push(std::span<const float> scores) {
  const int64_t bridged = std::llround(kBridgedSeconds * clock_.frame_rate());
  for (; !scores.empty(); scores = scores.subspan(decisions_.size()), ++frame_) {
    for (size_t kind = 0; kind < decisions_.size(); ++kind) {
      if (!decisions_[kind].reported || scores[kind] <= decisions_[kind].threshold) continue;
      if (frame_ - runs_[kind].end > bridged) close(kind);
      runs_[kind] = {.first = runs_[kind].first < 0 ? frame_ : runs_[kind].first, .end = frame_ + 1};
    }
  }
}

std::vector<Event> EventFinder::finish(double duration) {
  for (size_t kind = 0; kind < decisions_.size(); ++kind) close(kind);
  std::erase_if(events_, [&](const Event& event) { return event.onset >= duration; });
  for (Event& event : events_) event.offset = std::min(event.offset, duration);
  std::ranges::sort(events_, {}, [](const Event& event) { return std::tie(event.onset, event.label); });
  return std::move(events_);
}

std::vector<double> tune_decisions(std::vector<Decision>& decisions,
                                   const std::vector<ScoredRecording>& recordings, const Recipe& clock) {
  std::vector<double> best(decisions.size(), std::nan(""));
  for (size_t kind = 0; kind < decisions.size(); ++kind) {
    Decision& decision = decisions[kind];
    std::vector<std::array<ClassCounts, kMinSeconds.size()>> counts(kThresholdSteps);
    for (const ScoredRecording& recording : recordings) {
      std::vector<float> scores;
      for (size_t i = kind; i < recording.scores.size(); i += decisions.size())
        scores.push_back(recording.scores[i]);
      const double duration = clock.frame_seconds(std::ssize(scores));
      const std::vector<Span> truth = spans_of(recording.truth, decision.name, 0);
      for (int step = 1; step < kThresholdSteps; ++step) {
        EventFinder finder(
            {{.name = decision.name, .threshold = static_cast<double>(step) / kThresholdSteps}}, clock);
        finder.push(scores);
        const std::vector<Event> found = finder.finish(duration);
        for (size_t i = 0; i < kMinSeconds.size(); ++i)
          counts[step][i] +=
              count_segments(truth, spans_of(found, decision.name, kMinSeconds[i]), 1, duration, {}).total();
      }
    }
    if (counts[1][0].reference == 0) continue;
    double top = 0;
    for (int step = 1; step < kThresholdSteps; ++step) {
      for (const ClassCounts& each : counts[step]) top = std::max(top, f_measure(each));
    }
    // Of those that are as good but for noise, the most cautious comes last and wins.
    for (size_t i = 0; i < kMinSeconds.size(); ++i) {
      for (int step = 1; step < kThresholdSteps; ++step) {
        if (f_measure(counts[step][i]) < top - kNoiseInF) continue;
        best[kind] = f_measure(counts[step][i]);
        decision.threshold = static_cast<double>(step) / kThresholdSteps;
        decision.min_seconds = kMinSeconds[i];
      }
    }
  }
  return best;
}

}  // namespace kobushi
