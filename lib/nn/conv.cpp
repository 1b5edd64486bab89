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

void NormedConv::fold() { folded_ = weight().detach(); }

Tensor NormedConv::forward(const Tensor& x) const {
  if (shape_.transposed) {
    const int64_t overlap = shape_.kernel - shape_.stride;
    if (shape_.pads_less)
      return torch::conv_transpose1d(x, weight(), bias_, shape_.stride, overlap / 2)
          .narrow(2, 0, x.size(2) * shape_.stride);
    return torch::conv_transpose1d(x, weight(), bias_, shape_.stride, (overlap + 1) / 2, overlap % 2);
  }
  const int64_t padding = shape_.dilation * (shape_.kernel - 1) / 2;
  return torch::conv1d(x, weight(), bias_, shape_.stride, padding, shape_.dilation, shape_.groups);
}

}  // namespace kobushi
