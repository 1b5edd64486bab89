// The middle of every fast convolution. A transform turns a tile of the input into a few points; each point
// is multiplied by a matrix of its own; a second transform turns the products into a tile of the output.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace kobushi {

// A view of transformed tiles: [points][tiles / kRows][channels / kGroup][kRows][kGroup].
struct Tiles {
  static constexpr int64_t kRows = 12;
  static constexpr int64_t kGroup = 16;

  // At the first point.
  float* at(int64_t tile, int64_t channel) const {
    return data + ((tile / kRows * groups + channel / kGroup) * kRows + tile % kRows) * kGroup +
           channel % kGroup;
  }

  float* data = nullptr;
  int64_t groups = 0;
  int64_t point_stride = 0;
};

// A convolution's weights.
struct Taps {
  std::span<const float> values;  // [taps, inputs, outputs]
  int64_t inputs = 0;
  int64_t outputs = 0;

  int64_t count() const { return std::ssize(values) / (inputs * outputs); }
};

bool cpu_multiplies_bf16();

class Products {
 public:
  static constexpr int64_t kPanel = 2 * Tiles::kGroup;  // columns that are stored together

  // Fills or empties `tiles`, which stand for `count` of the signal's tiles from `first`.
  using Transform = std::function<void(int64_t first, int64_t count, const Tiles& tiles)>;

  // The matrix of a point is the sum of the taps, weighted by its row of `mix`. With `bf16`, both factors are
  // rounded to bfloat16, if the CPU multiplies those; sums are always float32.
  Products(const Taps& taps, const std::vector<std::vector<float>>& mix, bool bf16);

  int64_t inputs() const { return inputs_; }
  int64_t outputs() const { return outputs_; }
  // Works through the tiles in blocks that stay in cache. Meanwhile it fetches what the transforms need next
  // of `signals`, which they walk through evenly.
  void run(int64_t tiles, const Transform& fill, const Transform& empty,
           std::initializer_list<std::span<const float>> signals = {}) const;

 private:
  int64_t points_, inputs_, outputs_;
  bool bf16_;
  int64_t matrix_size_;
  // [points][outputs / kPanel][inputs][kPanel]. In bfloat16, each cell holds the weights of two inputs.
  std::shared_ptr<float> weights_;
};

}  // namespace kobushi
