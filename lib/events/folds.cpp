#include "events/folds.h"

#include <algorithm>
#include <valarray>

#include "base/error.h"
#include "base/numeric.h"
#include "base/table.h"
#include "base/text.h"

namespace kobushi {
namespace {

constexpr int kRestarts = 20;
constexpr int64_t kSwapsPerSinger = 500;
constexpr double kCostOfAbsence = 10;

using Shares = std::valarray<double>;  // of each class's time

double imbalance(const Shares& fold, int count) {
  double cost = 0;
  for (const double share : fold)
    cost += (share * count - 1) * (share * count - 1) + (share < 1e-9 ? kCostOfAbsence : 0);
  return cost;
}

// From a random deal, swaps two singers whenever that helps. Returns the cost that is left.
double search(const std::vector<Shares>& singers, int count, Random& random, std::vector<int>& fold_of) {
  const int64_t size = std::ssize(singers);
  for (int i = 0; i < size; ++i) fold_of[i] = i % count;
  for (int64_t i = size - 1; i > 0; --i) std::swap(fold_of[i], fold_of[random.below(i + 1)]);
  std::vector<Shares> folds(count, Shares(singers[0].size()));
  for (int64_t i = 0; i < size; ++i) folds[fold_of[i]] += singers[i];
  for (int64_t swap = 0; swap < kSwapsPerSinger * size; ++swap) {
    const int64_t a = random.below(size);
    const int64_t b = random.below(size);
    Shares& first = folds[fold_of[a]];
    Shares& second = folds[fold_of[b]];
    const Shares moved = singers[b] - singers[a];
    if (&first == &second || imbalance(first + moved, count) + imbalance(second - moved, count) >=
                                 imbalance(first, count) + imbalance(second, count))
      continue;
    first += moved;
    second -= moved;
    std::swap(fold_of[a], fold_of[b]);
  }
  double cost = 0;
  for (const Shares& fold : folds) cost += imbalance(fold, count);
  return cost;
}

}  // namespace

Folds balanced_folds(const std::vector<Recording>& recordings, const Singers& singers, int count, int seed) {
  std::map<std::string, std::map<std::string, double>> seconds;  // by singer and class
  std::map<std::string, double> totals;
  for (const Recording& recording : recordings) {
    std::map<std::string, double>& own = seconds[singers.of(recording)];
    for (const Event& event : recording.events) {
      const double length = std::max(event.offset - event.onset, 0.001);
      own[event.label] += length;
      totals[event.label] += length;
    }
  }
  if (std::ssize(seconds) < count)
    throw Error("{} folds need as many singers, and there are {}; name them with --singers", count,
                seconds.size());
  std::vector<Shares> shares;
  for (auto& [singer, own] : seconds) {
    Shares& row = shares.emplace_back(totals.size());
    for (size_t i = 0; const auto& [name, total] : totals) row[i++] = own[name] / total;
  }
  Random random(seed);
  std::vector<int> trial(shares.size());
  std::pair<double, std::vector<int>> best = {1e300, {}};
  for (int restart = 0; restart < kRestarts; ++restart) {
    if (const double cost = search(shares, count, random, trial); cost < best.first) best = {cost, trial};
  }
  Folds folds;
  for (size_t i = 0; const auto& entry : seconds) folds[entry.first] = best.second[i++];
  return folds;
}

std::string folds_text(const Folds& folds) {
  std::string text = "singer\tfold\n";
  for (const auto& [singer, fold] : folds) text += std::format("{}\t{}\n", table_cell(singer), fold);
  return text;
}

Folds parse_folds(std::string_view text) {
  std::vector<Row> rows = parse_table(text);
  rows.erase(rows.begin(), std::ranges::find_if(rows, [](const Row& row) {
               return row.cells.size() == 2 && parse_number(row.cells[1]);
             }));
  if (rows.empty()) throw Error("has no 'singer fold' rows; singer-folds writes them");
  Folds folds;
  for (const Row& row : rows) {
    const double fold = row.number(1);
    if (fold < 0 || fold > 1000 || fold != std::floor(fold))
      throw Error("line {}: a fold is a whole number from 0 to 1000", row.line);
    if (!folds.emplace(row.text(0), static_cast<int>(fold)).second)
      throw Error("line {}: the singer '{}' comes twice", row.line, row.text(0));
  }
  return folds;
}

}  // namespace kobushi
