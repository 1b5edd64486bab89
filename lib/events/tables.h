// Results as tables for people.
#pragma once

#include <string>

#include "base/json.h"

namespace kobushi {

// Of `evaluate_events`.
std::string evaluation_text(const Json& result);

// Of `technique_statistics`.
std::string statistics_text(const Json& statistics);

}  // namespace kobushi
