#pragma once

#include <string>

#include "base/json.h"

namespace kobushi {

// YAML's maps and lists as JSON's. Every scalar but null is a string. Aliases may not multiply the document.
Json parse_yaml(const std::string& text);

// A scalar of such a document, or a JSON number, as a number; throws for anything else.
double yaml_number(const Json& scalar);

}  // namespace kobushi
