#include "events/matching.h"

#include <algorithm>
#include <utility>

namespace kobushi {
namespace {

class Matcher {
 public:
  Matcher(const Graph& graph, size_t estimates)
      : references_of_(estimates),
        estimate_for_(graph.size(), kUnmatched),
        reference_for_(estimates, kUnmatched) {
    for (size_t reference = 0; reference < graph.size(); ++reference) {
      for (const size_t estimate : graph[reference]) {
        if (references_of_[estimate].empty()) turns_.push_back(estimate);
        references_of_[estimate].push_back(reference);
      }
    }
  }

  std::vector<size_t> solve() {
    for (const size_t estimate : turns_) {
      const auto free = std::ranges::find(references_of_[estimate], kUnmatched,
                                          [&](size_t reference) { return estimate_for_[reference]; });
      if (free != references_of_[estimate].end()) pair(*free, estimate);
    }
    for (std::vector<size_t> ends = search(); !ends.empty(); ends = search()) {
      for (const size_t reference : ends) augment(reference);
    }
    return estimate_for_;
  }

 private:
  void pair(size_t reference, size_t estimate) {
    estimate_for_[reference] = estimate;
    reference_for_[estimate] = reference;
  }

  // Breadth first from the free estimates along alternating edges. Returns the nearest free references.
  std::vector<size_t> search() {
    reached_from_.assign(estimate_for_.size(), {});
    spent_.assign(reference_for_.size(), false);
    std::vector<int> depth_of(estimate_for_.size());
    std::vector<size_t> frontier = turns_;
    std::erase_if(frontier, [&](size_t estimate) { return reference_for_[estimate] != kUnmatched; });
    std::vector<size_t> ends;
    for (int depth = 1; !frontier.empty() && ends.empty(); ++depth) {
      for (const size_t estimate : std::exchange(frontier, {})) {
        for (const size_t reference : references_of_[estimate]) {
          if (depth_of[reference] == 0) {
            depth_of[reference] = depth;
            estimate_for_[reference] == kUnmatched ? ends.push_back(reference)
                                                   : frontier.push_back(estimate_for_[reference]);
          }
          if (depth_of[reference] == depth) reached_from_[reference].push_back(estimate);
        }
      }
    }
    return ends;
  }

  // Depth first back to a free estimate, using each estimate once in a round; then the path's pairs are
  // swapped.
  void augment(size_t end) {
    // Each is a reference, and how many of its ways were tried.
    std::vector<std::pair<size_t, size_t>> path = {{end, 0}};
    while (!path.empty()) {
      auto& [reference, tried] = path.back();
      if (tried == reached_from_[reference].size()) {
        path.pop_back();
        continue;
      }
      const size_t estimate = reached_from_[reference][tried++];
      if (spent_[estimate]) continue;
      spent_[estimate] = true;
      if (reference_for_[estimate] == kUnmatched) break;
      path.emplace_back(reference_for_[estimate], 0);
    }
    for (const auto& [reference, tried] : path) pair(reference, reached_from_[reference][tried - 1]);
  }

  Graph references_of_;
  std::vector<size_t> turns_;
  std::vector<size_t> estimate_for_;
  std::vector<size_t> reference_for_;
  Graph reached_from_;
  std::vector<bool> spent_;
};

}  // namespace

std::vector<size_t> largest_matching(const Graph& graph, size_t estimates) {
  return Matcher(graph, estimates).solve();
}

}  // namespace kobushi
