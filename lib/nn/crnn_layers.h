// The layers of a CRNN.
#pragma once

#include <optional>

#include "kernels/pooled_conv.h"
#include "nn/folding.h"

namespace kobushi {

// A 3 x 3 convolution, batch norm, the largest of every `pool` bands and a leaky ReLU, on [batch, channels,
// bands, frames]. The norm belongs to another module.
class ConvBlock : public torch::nn::Conv2dImpl, public Foldable {
 public:
  ConvBlock(int64_t inputs, std::shared_ptr<torch::nn::BatchNorm2dImpl> norm, int64_t pool);

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): it is not virtual in LibTorch
  Tensor forward(const Tensor& x);
  void fold(torch::ScalarType products) override;

 private:
  std::shared_ptr<torch::nn::BatchNorm2dImpl> norm_;
  int64_t pool_;
  std::optional<PooledConv> folded_;
};

// [batch, frames, inputs] to [batch, frames, 2 * units]
class BiGru : public torch::nn::GRUImpl, public Foldable {
 public:
  BiGru(int64_t inputs, int64_t units);

  Tensor forward(const Tensor& x);
  void fold(torch::ScalarType products) override;

 private:
  bool folded_ = false;
};

}  // namespace kobushi
