#pragma once

#include "nn/weights.h"
#include "support.h"

namespace kobushi {

inline Tensor patterned(const std::string& name, torch::IntArrayRef shape) {
  return tensor_of(pattern(name, c10::multiply_integers(shape)), shape);
}

// The weights that bench/references.py gives the same network in PyTorch.
inline void fill_with_patterns(const Module& module) {
  const torch::NoGradGuard no_grad;
  for (const auto& [name, tensor] : weights_of(module, "")) {
    if (name == "mean" || name == "scale") continue;
    const Tensor values = patterned(name, tensor.sizes());
    tensor.copy_(name.ends_with("weight_g")               ? 1 + values
                 : name.find("bias") != std::string::npos ? values / 10
                                                          : values);
  }
}

inline double largest_difference(const Tensor& a, const Tensor& b) {
  return largest_difference(floats_of(a), floats_of(b));
}
inline double largest_difference(const Tensor& a, const Json& b) {
  return largest_difference(floats_of(a), b.get<std::vector<float>>());
}

}  // namespace kobushi
