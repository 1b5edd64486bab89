// Precision, recall, F and error rate from counts. NaN stands for "undefined".
#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "events/counts.h"

namespace kobushi {

// 2 hits / (reference + estimated), so a class that is never predicted scores 0. As sed_eval, that is
// undefined.
double f_measure(const ClassCounts& counts, bool as_sed_eval = false);
// The mean over the classes for which it is defined.
double macro_f(const Counts& counts, bool as_sed_eval = false);

// micro_*, macro_* and classes.NAME.*; an undefined figure is null.
Json figures_of(const Counts& counts, const std::vector<std::string>& classes, bool as_sed_eval);

// Adds 95 % intervals of each F to `figures`, from `draws` samples of whole singers with replacement.
void add_intervals(Json& figures, const std::vector<Counts>& by_singer,
                   const std::vector<std::string>& classes, int draws, int seed, bool as_sed_eval);

}  // namespace kobushi
