#include "nn/layers.h"

#include <cmath>

namespace kobushi {

void Linear::fold(torch::ScalarType /*products*/) {
  if (!weight.is_cpu()) return;
  const Tensor taps = weight.t().contiguous();
  folded_.emplace(Taps{.values = values_of(taps), .inputs = weight.size(1), .outputs = weight.size(0)},
                  floats_of(bias));
}

Tensor Linear::forward(const Tensor& x) {
  if (!folded_) return LinearImpl::forward(x);
  std::vector<int64_t> shape = x.sizes().vec();
  shape.back() = weight.size(0);
  Tensor out = torch::empty(shape);
  (*folded_)(values_of(x.contiguous()), out.data_ptr<float>());
  return out;
}

TimeConv::TimeConv(int64_t inputs, int64_t outputs, int64_t kernel, int64_t groups) : groups_(groups) {
  const double bound = 1 / std::sqrt(static_cast<double>(kernel * inputs) / static_cast<double>(groups));
  weight_ =
      register_parameter("weight", torch::empty({outputs, inputs / groups, kernel}).uniform_(-bound, bound));
  bias_ = register_parameter("bias", torch::zeros({outputs}));
}

// The tiles' weights are ten times the size, which only a long kernel repays on a phrase's few frames.
void TimeConv::fold(torch::ScalarType /*products*/) {
  if (!weight_.is_cpu() || groups_ > 1 || weight_.size(2) < 5) return;
  const Tensor taps = weight_.permute({2, 1, 0}).contiguous();
  folded_.emplace(Taps{.values = values_of(taps), .inputs = weight_.size(1), .outputs = weight_.size(0)},
                  floats_of(bias_), false);
}

Tensor TimeConv::forward(const Tensor& x) const {
  const std::array<int64_t, 2> padding = {0, weight_.size(2) / 2};
  if (!folded_) {
    const Tensor image = x.unsqueeze(1).permute({0, 3, 1, 2});  // channels-last, so that nothing is copied
    return torch::conv2d(image, weight_.unsqueeze(2), bias_, 1, padding, 1, groups_)
        .permute({0, 2, 3, 1})
        .squeeze(1);
  }
  Tensor out = torch::empty({x.size(0), x.size(1), weight_.size(0)});
  for (int64_t i = 0; i < x.size(0); ++i)
    (*folded_)({.x = values_of(x[i].contiguous()), .out = values_of(out[i]), .padding = padding[1]});
  return out;
}

}  // namespace kobushi
