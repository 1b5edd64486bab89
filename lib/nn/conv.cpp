#include "nn/conv.h"

#include <cmath>

#include "nn/device.h"

namespace kobushi {
namespace {

Tensor unit(const Tensor& vector) { return vector / vector.norm().clamp_min(1e-12); }

}  // namespace

NormedConv::NormedConv(const ConvShape& shape, Norm norm) : shape_(shape) {
  const int64_t rows = shape.transposed ? shape.inputs : shape.outputs;
  const int64_t columns = (shape.transposed ? shape.outputs : shape.inputs) / shape.groups;
  const double bound = 1 / std::sqrt(static_cast<double>(columns * shape.kernel));
  const Tensor start = torch::empty({rows, columns, shape.kernel}).uniform_(-bound, bound);
  bias_ = register_parameter("bias", torch::empty({shape.outputs}).uniform_(-bound, bound));
  if (norm == Norm::kWeight) {
    gain_ = register_parameter("weight_g", start.norm(2, {1, 2}, true));
    direction_ = register_parameter("weight_v", start);
    return;
  }
  direction_ = register_parameter("weight_orig", start);
  left_ = register_buffer("weight_u", torch::zeros({rows}));
  right_ = register_buffer("weight_v", unit(torch::randn({columns * shape.kernel})));
  for (int i = 0; i < 15; ++i) power_iterate();
}

void NormedConv::power_iterate() {
  if (!left_.defined()) return;
  const torch::NoGradGuard no_grad;
  const Autocast full_precision(direction_.device(), false);
  left_.copy_(unit(direction_.flatten(1).mv(right_)));
  right_.copy_(unit(direction_.flatten(1).t().mv(left_)));
}

Tensor NormedConv::weight() const {
  if (folded_.defined()) return folded_;
  const Autocast full_precision(direction_.device(), false);
  if (gain_.defined()) return torch::_weight_norm(direction_, gain_, 0);
  return direction_ / left_.dot(direction_.flatten(1).mv(right_));
}

int64_t NormedConv::padding() const {
  if (!shape_.transposed) return shape_.dilation * (shape_.kernel - 1) / 2;
  return (shape_.kernel - shape_.stride + (shape_.pads_less ? 0 : 1)) / 2;
}

void NormedConv::fold(torch::ScalarType products) {
  if (shape_.precise) products = torch::kFloat;
  if (!bias_.is_cpu()) {
    folded_ = weight().to(products).transpose(1, 2).contiguous().transpose(1, 2);
    return;
  }
  const int64_t stride = shape_.stride;
  if (shape_.groups > 1 || (stride > 1 && !shape_.transposed) ||
      shape_.kernel > stride * FourierConv::kMostTaps)
    return;
  // A transposed convolution is a plain one, with an output channel for each channel and phase.
  const Tensor taps = shape_.transposed
                          ? torch::constant_pad_nd(weight(), {0, (stride - shape_.kernel % stride) % stride})
                                .unflatten(2, {-1, stride})
                                .flip(2)
                                .permute({2, 0, 3, 1})
                                .contiguous()
                          : weight().permute({2, 1, 0}).contiguous();
  tiled_.emplace(Taps{.values = values_of(taps), .inputs = shape_.inputs, .outputs = stride * shape_.outputs},
                 floats_of(bias_.repeat(stride)), products == torch::kBFloat16);
}

// As a 2-D convolution with the channels innermost, which is the layout that cuDNN and oneDNN compute in.
Tensor NormedConv::through_torch(const Tensor& x) const {
  const Tensor kernel = weight().unsqueeze(2);
  const Tensor bias = bias_.to(kernel.dtype());
  const Tensor input = shape_.slope == 1 ? x : torch::leaky_relu(x, shape_.slope);
  const Tensor image = (folded_.defined() ? input.to(kernel.dtype()) : input)
                           .unsqueeze(2)
                           .contiguous(torch::MemoryFormat::ChannelsLast);
  const std::array<int64_t, 2> stride = {1, shape_.stride};
  const std::array<int64_t, 2> margin = {0, padding()};
  if (!shape_.transposed)
    return torch::conv2d(image, kernel, bias, stride, margin, {1, shape_.dilation}, shape_.groups).squeeze(2);
  const int64_t extra = std::max<int64_t>(0, 2 * padding() + shape_.stride - shape_.kernel);
  return torch::conv_transpose2d(image, kernel, bias, stride, margin, {0, extra})
      .squeeze(2)
      .narrow(2, 0, x.size(2) * shape_.stride);
}

Tensor NormedConv::through_tiles(const Tensor& x, const Tensor& residual) const {
  const int64_t stride = shape_.stride;
  const int64_t cut = shape_.transposed ? padding() : 0;
  const Tensor rows = x.transpose(1, 2).contiguous();
  const Tensor added = residual.defined() ? residual.transpose(1, 2).contiguous() : Tensor();
  const Tensor out =
      torch::empty({x.size(0), (x.size(2) + (cut + stride - 1) / stride) * stride, shape_.outputs});
  for (int64_t i = 0; i < x.size(0); ++i) {
    (*tiled_)({.x = values_of(rows[i]),
               .out = values_of(out[i]),
               .residual = added.defined() ? added[i].const_data_ptr<float>() : nullptr,
               .slope = shape_.slope,
               .dilation = shape_.dilation,
               .padding = shape_.transposed ? (shape_.kernel - 1) / stride : padding()});
  }
  return out.narrow(1, cut, x.size(2) * stride).transpose(1, 2);
}

Tensor NormedConv::forward(const Tensor& x, const Tensor& residual) const {
  if (tiled_) return through_tiles(x, residual);
  return residual.defined() ? through_torch(x) + residual : through_torch(x);
}

}  // namespace kobushi
