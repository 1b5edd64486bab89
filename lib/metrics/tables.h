// Results as tables for people.
#pragma once

#include <string>

#include "base/json.h"

namespace kobushi {

// Of `evaluate_synthesis`.
std::string synthesis_table(const Json& result);

// Of `Opinions::scores`.
std::string opinion_table(const Json& scores);

}  // namespace kobushi
