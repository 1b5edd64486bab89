#pragma once

#include <optional>

#include "kernels/fourier_conv.h"
#include "nn/folding.h"

namespace kobushi {

enum class Norm { kWeight, kSpectral };

struct ConvShape {
  int64_t inputs = 0;
  int64_t outputs = 0;
  int64_t kernel = 1;
  int64_t stride = 1;
  int64_t dilation = 1;
  int64_t groups = 1;
  bool transposed = false;
  // Where a transposed kernel overlaps by an odd count, its output comes a sample later.
  bool pads_less = false;
  bool precise = false;  // whether it stays in float32 when others are folded to less
  float slope = 1;       // of a leaky ReLU that the input passes first
};

// A convolution on [batch, channels, time] under weight norm or spectral norm, which LibTorch lacks.
// It is padded so that the length is divided by the stride or, if transposed, multiplied by it.
class NormedConv : public Module, public Foldable {
 public:
  explicit NormedConv(const ConvShape& shape, Norm norm = Norm::kWeight);

  // `residual`, if defined, is added to the result of a convolution that keeps the length.
  Tensor forward(const Tensor& x, const Tensor& residual = {}) const;
  // One step towards the largest singular value, if this layer is under spectral norm.
  void power_iterate();
  void fold(torch::ScalarType products) override;

 private:
  Tensor weight() const;
  // What is cut from the front of a transposed convolution's output, or added to the front of another's
  // input.
  int64_t padding() const;
  Tensor through_torch(const Tensor& x) const;
  Tensor through_tiles(const Tensor& x, const Tensor& residual) const;

  ConvShape shape_;
  Tensor direction_, gain_;  // weight = gain * direction / |direction|
  Tensor left_, right_;      // or weight = direction / (left . direction . right)
  Tensor bias_;
  Tensor folded_;
  std::optional<FourierConv> tiled_;
};

}  // namespace kobushi
