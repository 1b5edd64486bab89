// Layers on [batch, time, channels].
#pragma once

#include <optional>

#include "kernels/dense.h"
#include "kernels/fourier_conv.h"
#include "nn/folding.h"

namespace kobushi {

class Linear : public torch::nn::LinearImpl, public Foldable {
 public:
  using LinearImpl::LinearImpl;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): it is not virtual in LibTorch
  Tensor forward(const Tensor& x);
  void fold(torch::ScalarType products) override;

 private:
  std::optional<Dense> folded_;
};

// A convolution along time that keeps the length.
class TimeConv : public Module, public Foldable {
 public:
  TimeConv(int64_t inputs, int64_t outputs, int64_t kernel, int64_t groups = 1);

  Tensor forward(const Tensor& x) const;
  void fold(torch::ScalarType products) override;

 private:
  Tensor weight_, bias_;
  int64_t groups_;
  std::optional<FourierConv> folded_;
};

}  // namespace kobushi
