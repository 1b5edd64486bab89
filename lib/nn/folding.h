// The seam between a network and the fast kernels. A network is defined once, from layers that work through
// LibTorch. Once it will be trained no more, folding lets each layer rearrange its weights for speed.
#pragma once

#include <string>

#include "nn/torch.h"

namespace kobushi {

struct Foldable {
  virtual ~Foldable() = default;
  // `products` is the narrowest type that the factors of a product may be rounded to.
  virtual void fold(torch::ScalarType products) = 0;
};

// `precision` is fp32, bf16 or fp16. The network must be on its device.
void fold(const Module& network, const std::string& precision, int threads);

}  // namespace kobushi
