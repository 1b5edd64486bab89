// Numbers to and from the little-endian bytes of our file formats.
#pragma once

#include <bit>
#include <cstring>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace kobushi {

static_assert(std::endian::native == std::endian::little);

template <std::ranges::contiguous_range Values>
std::string_view bytes_of(const Values& values) {
  return {reinterpret_cast<const char*>(std::data(values)), std::size(values) * sizeof(*std::data(values))};
}

template <class... Numbers>
std::string pack(Numbers... numbers) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
  return bytes;
}

// Takes fields from the front of some bytes, and throws where they run out.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view rest() const { return rest_; }

  std::string_view bytes(size_t count) {
    if (count > rest_.size()) throw Error("the data is cut short");
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  template <class Number>
  Number number() {
    Number value{};
    bytes(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
  }

  template <class Number>
  std::vector<Number> numbers(size_t count) {
    if (count > rest_.size() / sizeof(Number)) throw Error("the data is cut short");
    std::vector<Number> values(count);
    bytes(count * sizeof(Number)).copy(reinterpret_cast<char*>(values.data()), count * sizeof(Number));
    return values;
  }

 private:
  std::string_view rest_;
};

}  // namespace kobushi
