// NumPy's .npy files, for one track as frames x values.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kobushi {

struct Matrix {
  int64_t rows = 0;
  int64_t columns = 0;
  std::vector<float> values;  // row by row
};

Matrix transposed(const Matrix& matrix);

// What comes before the float32 values.
std::string npy_header(int64_t rows, int64_t columns);

// Takes float32 or float64, in C or Fortran order. A vector is one column; leading axes of length 1 are
// dropped.
Matrix parse_npy(std::string_view bytes);

}  // namespace kobushi
