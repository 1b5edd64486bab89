#include "events/counts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/error.h"
#include "base/ticks.h"
#include "events/matching.h"

namespace kobushi {
namespace {

constexpr size_t kMaxCandidates = 50'000'000;

int64_t segment_end(double seconds, const Scoring& scoring) {
  if (scoring.as_sed_eval) return static_cast<int64_t>(std::ceil(seconds / scoring.segment));
  return (to_ticks(seconds) + to_ticks(scoring.segment) - 1) / to_ticks(scoring.segment);
}

std::pair<int64_t, int64_t> segments_of(const Span& span, const Scoring& scoring) {
  if (scoring.as_sed_eval)
    return {static_cast<int64_t>(std::floor(span.onset / scoring.segment)),
            segment_end(span.offset, scoring)};
  const int64_t first = to_ticks(span.onset) / to_ticks(scoring.segment);
  return {first, std::max(first + 1, segment_end(span.offset, scoring))};
}

struct Edge {
  int64_t segment;
  size_t kind;
  int side;  // 0 for the reference, 1 for the estimate
  int change;
};

bool is_within(double a, double b, double limit, const Scoring& scoring) {
  return scoring.as_sed_eval ? std::abs(a - b) <= limit
                             : std::abs(to_ticks(a) - to_ticks(b)) <= to_ticks(limit);
}

bool fits(const Span& wanted, const Span& got, const Scoring& scoring) {
  const double slack = std::max(scoring.collar, scoring.length_share * (wanted.offset - wanted.onset));
  return is_within(wanted.onset, got.onset, scoring.collar, scoring) &&
         (scoring.onset_only || is_within(wanted.offset, got.offset, slack, scoring));
}

// For each reference, in list order, the estimates that fit it in time.
Graph fitting_in_time(std::span<const Span> reference, std::span<const Span> estimate,
                      const Scoring& scoring) {
  std::vector<size_t> by_onset(estimate.size());
  std::iota(by_onset.begin(), by_onset.end(), 0);
  const auto onset = [&](size_t i) { return estimate[i].onset; };
  std::ranges::sort(by_onset, {}, onset);
  const double reach = scoring.collar + 1e-6;
  Graph graph(reference.size());
  size_t candidates = 0;
  for (size_t i = 0; i < reference.size(); ++i) {
    for (auto near = std::ranges::lower_bound(by_onset, reference[i].onset - reach, {}, onset);
         near != by_onset.end() && onset(*near) <= reference[i].onset + reach; ++near) {
      if (++candidates > kMaxCandidates)
        throw Error("more than the limit of {} pairs of events lie within the collar of each other",
                    kMaxCandidates);
      if (fits(reference[i], estimate[*near], scoring)) graph[i].push_back(*near);
    }
    std::ranges::sort(graph[i]);
  }
  return graph;
}

}  // namespace

ClassCounts& ClassCounts::operator+=(const ClassCounts& other) {
  hits += other.hits;
  reference += other.reference;
  estimated += other.estimated;
  return *this;
}

Counts& Counts::operator+=(const Counts& other) {
  classes.resize(std::max(classes.size(), other.classes.size()));
  for (size_t i = 0; i < other.classes.size(); ++i) classes[i] += other.classes[i];
  substitutions += other.substitutions;
  segments += other.segments;
  return *this;
}

ClassCounts Counts::total() const {
  ClassCounts sum;
  for (const ClassCounts& each : classes) sum += each;
  return sum;
}

Counts count_segments(std::span<const Span> reference, std::span<const Span> estimate, size_t classes,
                      double duration, const Scoring& scoring) {
  Counts counts{.classes = std::vector<ClassCounts>(classes), .segments = segment_end(duration, scoring)};
  std::vector<Edge> edges;
  for (const int side : {0, 1}) {
    for (const Span& span : side == 0 ? reference : estimate) {
      const auto [first, end] = segments_of(span, scoring);
      if (!scoring.as_sed_eval && span.offset <= duration) counts.segments = std::max(counts.segments, end);
      edges.insert(edges.end(), {{first, span.kind, side, 1}, {end, span.kind, side, -1}});
    }
  }
  std::ranges::stable_sort(edges, {}, &Edge::segment);

  std::vector<std::array<int, 2>> open(classes);  // how many events of each class are on, on each side
  std::vector<int64_t> counted(classes);          // up to which segment
  ClassCounts on;                                 // how many classes are on
  const auto add = [&](ClassCounts& sum, size_t kind, int64_t weight) {
    const auto [wanted, got] = open[kind];
    sum += {.hits = wanted > 0 && got > 0 ? weight : 0,
            .reference = wanted > 0 ? weight : 0,
            .estimated = got > 0 ? weight : 0};
  };
  int64_t before = 0;
  for (const Edge& edge : edges) {
    const int64_t now = std::min(edge.segment, counts.segments);
    counts.substitutions +=
        (std::min(on.reference, on.estimated) - on.hits) * (now - std::exchange(before, now));
    add(counts.classes[edge.kind], edge.kind, now - std::exchange(counted[edge.kind], now));
    add(on, edge.kind, -1);
    open[edge.kind][edge.side] += edge.change;
    add(on, edge.kind, 1);
  }
  return counts;
}

Counts count_events(std::span<const Span> reference, std::span<const Span> estimate, size_t classes,
                    const Scoring& scoring) {
  const Graph in_time = fitting_in_time(reference, estimate, scoring);
  Graph right = in_time;
  for (size_t i = 0; i < right.size(); ++i)
    std::erase_if(right[i], [&](size_t j) { return estimate[j].kind != reference[i].kind; });
  const std::vector<size_t> partners = largest_matching(right, estimate.size());

  Counts counts{.classes = std::vector<ClassCounts>(classes)};
  std::vector<bool> used(estimate.size());
  for (const Span& span : estimate) ++counts.classes[span.kind].estimated;
  for (size_t i = 0; i < reference.size(); ++i) {
    counts.classes[reference[i].kind] += {.hits = partners[i] == kUnmatched ? 0 : 1, .reference = 1};
    if (partners[i] != kUnmatched) used[partners[i]] = true;
  }
  for (size_t i = 0; i < reference.size(); ++i) {
    const auto free = std::ranges::find_if(in_time[i], [&](size_t j) { return !used[j]; });
    if (partners[i] != kUnmatched || free == in_time[i].end()) continue;
    used[*free] = true;
    ++counts.substitutions;
  }
  return counts;
}

}  // namespace kobushi
