// Cross-validation folds that share no singer.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "labels/singers.h"

namespace kobushi {

// The fold of each singer, counted from 0.
using Folds = std::map<std::string, int>;

// Folds differ by at most one singer, and come as close as a seeded search finds to an equal share of every
// class's labelled time. Leaving a class out of a fold is avoided first.
Folds balanced_folds(const std::vector<Recording>& recordings, const Singers& singers, int count, int seed);

// Under a header, a row "singer<TAB>fold" each.
std::string folds_text(const Folds& folds);
Folds parse_folds(std::string_view text);

}  // namespace kobushi
