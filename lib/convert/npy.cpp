#include "convert/npy.h"

#include "base/bytes.h"
#include "base/text.h"

namespace kobushi {
namespace {

// In the header's Python dictionary: the text after `key`, up to any of `stops`.
std::string_view field(std::string_view header, std::string_view key, std::string_view stops) {
  const size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) throw Error("the header has no {}", key);
  return trim(header.substr(colon + 1, header.find_first_of(stops, colon) - colon - 1));
}

}  // namespace

std::string npy_header(int64_t rows, int64_t columns) {
  std::string text =
      std::format("{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, {}), }}", rows, columns);
  text.resize(117, ' ');
  return std::string("\x93NUMPY\x01\x00", 8) + pack(uint16_t{118}) + text + '\n';
}

Matrix parse_npy(std::string_view bytes) {
  ByteReader reader(bytes);
  const bool first_version = reader.bytes(8)[6] == 1;
  const std::string_view header =
      reader.bytes(first_version ? reader.number<uint16_t>() : reader.number<uint32_t>());
  std::vector<int64_t> shape;
  for (const std::string& word : split(field(header, "'shape'", ")"), "(, ")) {
    const double extent = parse_number(word).value_or(-1);
    if (extent < 1 || extent > static_cast<double>(bytes.size()))
      throw Error("the array is empty or cut short");
    shape.push_back(static_cast<int64_t>(extent));
  }
  while (shape.size() > 2 && shape[0] == 1) shape.erase(shape.begin());
  if (shape.empty() || shape.size() > 2)
    throw Error("the array has {} axes, not frames x values", shape.size());

  Matrix matrix{.rows = shape[0], .columns = shape.size() == 2 ? shape[1] : 1};
  const size_t count = matrix.rows * matrix.columns;
  const std::string_view type = field(header, "'descr'", ",");
  if (type == "'<f4'") {
    matrix.values = reader.numbers<float>(count);
  } else if (type == "'<f8'") {
    for (const double value : reader.numbers<double>(count))
      matrix.values.push_back(static_cast<float>(value));
  } else {
    throw Error("the array's type is {}; save it as float32 or float64", type);
  }
  if (field(header, "'fortran_order'", ",") != "True") return matrix;
  std::swap(matrix.rows, matrix.columns);
  return transposed(matrix);
}

Matrix transposed(const Matrix& matrix) {
  Matrix turned{.rows = matrix.columns, .columns = matrix.rows};
  for (int64_t column = 0; column < matrix.columns; ++column) {
    for (int64_t row = 0; row < matrix.rows; ++row)
      turned.values.push_back(matrix.values[row * matrix.columns + column]);
  }
  return turned;
}

}  // namespace kobushi
