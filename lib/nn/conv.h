#pragma once

#include "nn/torch.h"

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
  bool pads_less =
      false;  // where a transposed kernel overlaps by an odd count, its output comes a sample later
};

// A convolution on [batch, channels, time] under weight norm or spectral norm, which LibTorch lacks.
// It is padded so that the length is divided by the stride or, if transposed, multiplied by it.
class NormedConv : public Module {
 public:
  explicit NormedConv(const ConvShape& shape, Norm norm = Norm::kWeight);

  Tensor forward(const Tensor& x) const;
  // One step towards the largest singular value, if this layer is under spectral norm.
  void power_iterate();
  // Computes the weight once, for a network that will not be trained any more.
  void fold();

 private:
  Tensor weight() const;

  ConvShape shape_;
  Tensor direction_, gain_;  // weight = gain * direction / |direction|
  Tensor left_, right_;      // or weight = direction / (left . direction . right)
  Tensor bias_;
  Tensor folded_;
};

}  // namespace kobushi
