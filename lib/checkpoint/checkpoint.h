// Checkpoints that Python wrote. Nothing that a pickle names is ever run: only tensors and plain containers
// are built.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace kobushi {

// Throws past the limit.
void check_checkpoint_size(size_t bytes);

struct Array {
  std::vector<int64_t> shape;
  std::vector<float> values;  // in row-major order
};

using Arrays = std::map<std::string, Array>;

// The floating-point tensors of torch.save's legacy or zip form, or of safetensors. Tensors in nested
// dictionaries are named by their keys with dots between. Only those that `wanted` picks are copied.
Arrays parse_checkpoint(std::string_view bytes, bool (*wanted)(const std::string& name));

}  // namespace kobushi
