#pragma once

#include <cstdint>
#include <span>

namespace kobushi {

// One direction of a GRU, with PyTorch's gates: reset, update, new. The steps depend on one another and are
// tiny, so calling a tensor library for each costs a hundred times the arithmetic.
struct GruSteps {
  static constexpr int64_t kUnits = 32;

  std::span<const float> gates;    // [frames, 3 * units]: the inputs' share, with its bias
  std::span<const float> weights;  // [units, 3 * units]
  std::span<const float> bias;     // [3 * units]
  bool backwards = false;
  float* out = nullptr;  // [frames, units]
};

void run_gru(const GruSteps& steps);

}  // namespace kobushi
