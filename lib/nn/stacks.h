// Networks from a sequence to a sequence of the same length.
#pragma once

#include "nn/layers.h"

namespace kobushi {

// `x` is [batch, time, channels]. `mask` is [batch, time, 1]: 1, then 0 on padding, which never reaches the
// other positions. ConvNeXt also takes an undefined mask, for no padding.
struct Stack : Module {
  virtual Tensor forward(Tensor x, const Tensor& mask) = 0;
};

// ConvNeXt (Liu et al. 2022) along time: depthwise convolution, norm, and a two-layer network twice as wide.
std::shared_ptr<Stack> convnext_stack(int64_t width, int64_t layers, int64_t kernel, double dropout);

// Bidirectional LSTM layers; the output is `width` wide, half from each direction.
std::shared_ptr<Stack> bilstm_stack(int64_t inputs, int64_t width, int64_t layers, double dropout);

// Pre-norm Transformer blocks, four times as wide inside, after sinusoidal positions with a learned scale.
std::shared_ptr<Stack> transformer_stack(int64_t width, int64_t layers, int64_t heads, double dropout);

// WaveNet's gated convolutions, neither causal nor dilated; the output is the sum of their skip connections.
std::shared_ptr<Stack> wavenet_stack(int64_t width, int64_t layers, int64_t kernel);

// Convolutions through `widths`, each but the last followed by `activation`, layer norm and dropout.
std::shared_ptr<Stack> conv_stack(const std::vector<int64_t>& widths, int64_t kernel,
                                  Tensor (*activation)(const Tensor&), double dropout);

}  // namespace kobushi
