#pragma once

#include <cmath>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "base/error.h"

// By itself, nlohmann_json casts any number to the integer that is asked for: 2^32 + 300 would be a hop of
// 300.
template <std::integral Value>
  requires(sizeof(Value) > 1)
struct nlohmann::adl_serializer<Value> {
  static void to_json(auto& json, Value value) { nlohmann::to_json(json, value); }

  static void from_json(const auto& json, Value& value) {
    const auto number = json.template get<long double>();
    if (number != std::floor(number) || number < std::numeric_limits<Value>::min() ||
        number > std::numeric_limits<Value>::max())
      throw kobushi::Error("{} is not a whole number within range", json.dump());
    value = static_cast<Value>(number);
  }
};

namespace kobushi {

using Json = nlohmann::json;

// Parses untrusted text, refusing nesting deeper than 64 levels.
Json parse_json(std::string_view text);

// Bytes that are not UTF-8, as file names may hold, become U+FFFD. An indent below 0 gives one line.
std::string dump_json(const Json& json, int indent = -1);

}  // namespace kobushi
