#include "nn/crnn_layers.h"

#include "kernels/gru.h"

namespace kobushi {
namespace {

constexpr float kSlope = 0.01;

}  // namespace

ConvBlock::ConvBlock(int64_t inputs, std::shared_ptr<torch::nn::BatchNorm2dImpl> norm, int64_t pool)
    : Conv2dImpl(torch::nn::Conv2dOptions(inputs, norm->options.num_features(), 3).padding(1)),
      norm_(std::move(norm)),
      pool_(pool) {}

void ConvBlock::fold(torch::ScalarType /*products*/) {
  if (!weight.is_cpu()) return;
  const Tensor gain = norm_->weight * (norm_->running_var + norm_->options.eps()).rsqrt();
  const Tensor taps = (weight.permute({3, 2, 1, 0}) * gain).contiguous();
  folded_.emplace(Taps{.values = values_of(taps), .inputs = weight.size(1), .outputs = weight.size(0)},
                  floats_of((bias - norm_->running_mean) * gain + norm_->bias), pool_, kSlope);
}

Tensor ConvBlock::forward(const Tensor& x) {
  if (!folded_) {
    const Tensor sums = Conv2dImpl::forward(x.contiguous(torch::MemoryFormat::ChannelsLast));
    // The activation never falls, so it can come after the pooling, where there is less to do.
    return torch::leaky_relu(torch::max_pool2d(norm_->forward(sums), {pool_, 1}), kSlope);
  }
  const Tensor frames = x.permute({0, 3, 2, 1}).contiguous();
  const Tensor out = torch::empty({x.size(0), x.size(3), x.size(2) / pool_, weight.size(0)});
  for (int64_t i = 0; i < x.size(0); ++i)
    (*folded_)({.x = values_of(frames[i]),
                .frames = x.size(3),
                .bands = x.size(2),
                .out = out[i].data_ptr<float>()});
  return out.permute({0, 3, 2, 1});
}

BiGru::BiGru(int64_t inputs, int64_t units)
    : GRUImpl(torch::nn::GRUOptions(inputs, units).batch_first(true).bidirectional(true)) {}

void BiGru::fold(torch::ScalarType /*products*/) {
  folded_ = flat_weights_[0].is_cpu() && options.hidden_size() == GruSteps::kUnits;
}

Tensor BiGru::forward(const Tensor& x) {
  if (!folded_) return std::get<0>(GRUImpl::forward(x));
  const Tensor out = torch::empty({2, x.size(0), x.size(1), GruSteps::kUnits});
  for (const int direction : {0, 1}) {
    // The input's weights, the state's, and then their biases.
    const std::span<const Tensor> own = std::span(flat_weights_).subspan(4 * direction, 4);
    const Tensor gates = torch::linear(x, own[0], own[2]);
    const Tensor weights = own[1].t().contiguous();
    for (int64_t i = 0; i < x.size(0); ++i) {
      run_gru({.gates = values_of(gates[i]),
               .weights = values_of(weights),
               .bias = values_of(own[3]),
               .backwards = direction == 1,
               .out = out[direction][i].data_ptr<float>()});
    }
  }
  return torch::cat(out.unbind(), 2);
}

}  // namespace kobushi
