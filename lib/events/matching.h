#pragma once

#include <cstddef>
#include <limits>
#include <vector>

namespace kobushi {

// For each reference, the estimates that it may pair with, in rising order.
using Graph = std::vector<std::vector<size_t>>;

constexpr size_t kUnmatched = std::numeric_limits<size_t>::max();

// The estimate that each reference gets in a matching of the largest size (Hopcroft and Karp 1973).
// Which such matching it is decides what is left to count as substitutions, so ties are broken as in
// sed_eval: estimates take their turns in the order in which the references first list them.
std::vector<size_t> largest_matching(const Graph& graph, size_t estimates);

}  // namespace kobushi
