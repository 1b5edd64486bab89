// What a stream or a model holds.
#pragma once

#include <string>

#include "base/input.h"
#include "base/json.h"

namespace kobushi {

// Reads the whole input, so a cut or damaged one throws.
Json summarise(Input input);
std::string summary_text(const Json& summary);

}  // namespace kobushi
