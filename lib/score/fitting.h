#pragma once

#include <set>
#include <string>
#include <vector>

#include "score/phones.h"

namespace kobushi {

// Replaces the phonemes that are not in `inventory` by their nearest, and diphthongs by their parts, which
// share the time if the phones are `timed`. Returns each change, as "l as r".
std::set<std::string> fit_to_inventory(std::vector<Phone>& phones, const std::vector<std::string>& inventory,
                                       bool timed);

}  // namespace kobushi
