#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

namespace kobushi {

using Json = nlohmann::json;

// Parses untrusted text, refusing nesting deeper than 64 levels.
Json parse_json(std::string_view text);

// Bytes that are not UTF-8, as file names may hold, become U+FFFD. An indent below 0 gives one line.
std::string dump_json(const Json& json, int indent = -1);

}  // namespace kobushi
