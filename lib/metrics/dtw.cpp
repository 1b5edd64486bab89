#include "metrics/dtw.h"

#include <algorithm>
#include <cstdint>
#include <limits>

#include "base/numeric.h"

namespace kobushi {
namespace {

constexpr size_t kRadius = 64;
constexpr double kUnreachable = std::numeric_limits<double>::infinity();

// For each frame of the first input: the first frame of the second that it may pair with, and the end.
using Corridor = std::vector<std::pair<size_t, size_t>>;

std::vector<Cepstrum> halved(const std::vector<Cepstrum>& frames) {
  std::vector<Cepstrum> half((frames.size() + 1) / 2);
  for (size_t t = 0; t < half.size(); ++t) {
    const Cepstrum& second = frames[std::min(2 * t + 1, frames.size() - 1)];
    std::ranges::transform(frames[2 * t], second, half[t].begin(),
                           [](float x, float y) { return (x + y) / 2; });
  }
  return half;
}

Corridor around(const Path& coarse, size_t rows, size_t columns) {
  Corridor corridor(rows, {columns, 0});
  for (const auto& [i, j] : coarse) {
    for (size_t row = 2 * i - std::min(2 * i, kRadius); row < std::min(rows, 2 * i + 2 + kRadius); ++row) {
      corridor[row].first = std::min(corridor[row].first, 2 * j - std::min(2 * j, kRadius));
      corridor[row].second = std::max(corridor[row].second, std::min(columns, 2 * j + 2 + kRadius));
    }
  }
  return corridor;
}

Path search(const std::vector<Cepstrum>& a, const std::vector<Cepstrum>& b, const Corridor& corridor) {
  enum Step : uint8_t { kBoth, kFirst, kSecond };
  std::vector<std::vector<Step>> steps(a.size());
  std::vector<double> cost(b.size() + 1, kUnreachable);  // of the row before; [j + 1] is for frame j
  cost[0] = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    const auto [first, end] = corridor[i];
    steps[i].resize(end - first);
    double diagonal = std::exchange(cost[first], kUnreachable);
    for (size_t j = first; j < end; ++j) {
      const double above = cost[j + 1];
      const double best = std::min({diagonal, above, cost[j]});
      steps[i][j - first] = best == diagonal ? kBoth : best == above ? kFirst : kSecond;
      cost[j + 1] = best + distance(a[i], b[j]);
      diagonal = above;
    }
  }
  Path path;
  for (size_t i = a.size(), j = b.size(); i > 0 && j > 0;) {
    path.emplace_back(i - 1, j - 1);
    const Step step = steps[i - 1][j - 1 - corridor[i - 1].first];
    i -= step == kSecond ? 0 : 1;
    j -= step == kFirst ? 0 : 1;
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace

KOBUSHI_VECTORISED float distance(const Cepstrum& a, const Cepstrum& b) {
  float sum = 0;
#pragma omp simd reduction(+ : sum)
  for (size_t i = 0; i < a.size(); ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return std::sqrt(sum);
}

Path warping_path(const std::vector<Cepstrum>& a, const std::vector<Cepstrum>& b, size_t exact_frames) {
  if (std::max(a.size(), b.size()) <= exact_frames) return search(a, b, Corridor(a.size(), {0, b.size()}));
  return search(a, b, around(warping_path(halved(a), halved(b), exact_frames), a.size(), b.size()));
}

}  // namespace kobushi
