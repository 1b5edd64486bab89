#include "nn/stacks.h"

#include <cmath>

namespace kobushi {
namespace {

namespace nn = torch::nn;

// On a CPU, LibTorch's dropout spends most of its time drawing a double for each value. A byte is enough.
Tensor drop_out(const Tensor& x, double rate, bool training) {
  if (!training || rate == 0 || !x.is_cpu()) return torch::dropout(x, rate, training);
  const Tensor bits =
      torch::empty({x.numel() / 8 + 1}, torch::kLong).random_(INT64_MIN, std::optional<int64_t>());
  const double dropped = std::round(256 * rate);
  const Tensor bytes = bits.view(torch::kByte).narrow(0, 0, x.numel()).view(x.sizes());
  return x * bytes.to(x.dtype()).sub_(dropped - 1).clamp_(0, 1).mul_(256 / (256 - dropped));
}

auto add_norm(Module& parent, const std::string& name, int64_t width) {
  return add_child<nn::LayerNormImpl>(parent, name, std::vector{width});
}

struct FeedForward : Module {
  FeedForward(int64_t width, int64_t inner)
      : norm(add_norm(*this, "norm", width)),
        up(add_child<Linear>(*this, "up", width, inner)),
        down(add_child<Linear>(*this, "down", inner, width)) {}

  std::shared_ptr<nn::LayerNormImpl> norm;
  std::shared_ptr<Linear> up, down;
};

struct ConvNextBlock : FeedForward {
  ConvNextBlock(int64_t width, int64_t kernel)
      : FeedForward(width, 2 * width), mix(add_child<TimeConv>(*this, "mix", width, width, kernel, width)) {}

  Tensor forward(const Tensor& x) const {
    return down->forward(torch::silu(up->forward(norm->forward(mix->forward(x)))));
  }

  std::shared_ptr<TimeConv> mix;
};

struct ConvNextStack : Stack {
  ConvNextStack(int64_t width, int64_t layers, int64_t kernel, double dropout_rate)
      : blocks(add_child<ModuleVector<ConvNextBlock>>(*this, "blocks")),
        norm(add_norm(*this, "norm", width)),
        dropout(dropout_rate) {
    for (int64_t i = 0; i < layers; ++i) blocks->add(width, kernel);
  }

  Tensor forward(Tensor x, const Tensor& mask) override {
    for (const auto& block : blocks->items) {
      x = x + drop_out(block->forward(mask.defined() ? x * mask : x), dropout, is_training());
    }
    return norm->forward(x);
  }

  std::shared_ptr<ModuleVector<ConvNextBlock>> blocks;
  std::shared_ptr<nn::LayerNormImpl> norm;
  double dropout;
};

// The backward direction reads each sequence reversed within its own length. That keeps padding out as packed
// sequences would, and still runs on the fast LSTM kernels.
struct BiLstmStack : Stack {
  BiLstmStack(int64_t inputs, int64_t width, int64_t layers, double dropout_rate)
      : ahead(add_child<ModuleVector<nn::LSTMImpl>>(*this, "ahead")),
        back(add_child<ModuleVector<nn::LSTMImpl>>(*this, "back")),
        dropout(dropout_rate) {
    for (int64_t i = 0; i < layers; ++i) {
      const auto options = nn::LSTMOptions(i == 0 ? inputs : width, width / 2).batch_first(true);
      ahead->add(options);
      back->add(options);
    }
  }

  Tensor forward(Tensor x, const Tensor& mask) override {
    const Tensor time = torch::arange(x.size(1), x.device()).view({1, -1, 1});
    const Tensor mirrored = torch::where(mask > 0, (mask > 0).sum(1, true) - 1 - time, time);
    const auto reverse = [&](const Tensor& y) { return y.gather(1, mirrored.expand_as(y)); };
    for (size_t i = 0; i < ahead->items.size(); ++i) {
      if (i > 0) x = drop_out(x, dropout, is_training());
      x = torch::cat({std::get<0>(ahead->items[i]->forward(x)),
                      reverse(std::get<0>(back->items[i]->forward(reverse(x))))},
                     2);
    }
    return x;
  }

  std::shared_ptr<ModuleVector<nn::LSTMImpl>> ahead, back;
  double dropout;
};

struct TransformerBlock : FeedForward {
  TransformerBlock(int64_t width, int64_t head_count)
      : FeedForward(width, 4 * width),
        attention_norm(add_norm(*this, "attention_norm", width)),
        qkv(add_child<Linear>(*this, "qkv", width, 3 * width)),
        join(add_child<Linear>(*this, "join", width, width)),
        heads(head_count) {}

  Tensor forward(Tensor x, const Tensor& visible, double dropout) const {
    const auto drop = [&](const Tensor& y) { return drop_out(y, dropout, is_training()); };
    // [3, batch, heads, time, width / heads]
    const Tensor parts =
        qkv->forward(attention_norm->forward(x)).unflatten(2, {3, heads, -1}).permute({2, 0, 3, 1, 4});
    const Tensor attended = torch::scaled_dot_product_attention(parts[0], parts[1], parts[2], visible,
                                                                is_training() ? dropout : 0);
    x = x + drop(join->forward(attended.transpose(1, 2).flatten(2)));
    return x + drop(down->forward(drop(torch::relu(up->forward(norm->forward(x))))));
  }

  std::shared_ptr<nn::LayerNormImpl> attention_norm;
  std::shared_ptr<Linear> qkv, join;
  int64_t heads;
};

struct TransformerStack : Stack {
  TransformerStack(int64_t width, int64_t layers, int64_t heads, double dropout_rate)
      : position_scale(register_parameter("position_scale", torch::ones({1}))),
        blocks(add_child<ModuleVector<TransformerBlock>>(*this, "blocks")),
        norm(add_norm(*this, "norm", width)),
        dropout(dropout_rate) {
    for (int64_t i = 0; i < layers; ++i) blocks->add(width, heads);
  }

  Tensor forward(Tensor x, const Tensor& mask) override {
    const auto options = position_scale.options();
    const Tensor speeds =
        (torch::arange(0, x.size(2), 2, options) * (-std::log(1e4) / static_cast<double>(x.size(2)))).exp();
    const Tensor angles = torch::arange(x.size(1), options).unsqueeze(1) * speeds;
    x = drop_out(x + position_scale * torch::stack({angles.sin(), angles.cos()}, 2).flatten(1), dropout,
                 is_training());
    const Tensor visible = (mask > 0).transpose(1, 2).unsqueeze(1);  // [batch, 1, 1, time]
    for (const auto& block : blocks->items) x = block->forward(x, visible, dropout);
    return norm->forward(x);
  }

  Tensor position_scale;
  std::shared_ptr<ModuleVector<TransformerBlock>> blocks;
  std::shared_ptr<nn::LayerNormImpl> norm;
  double dropout;
};

struct WaveNetStack : Stack {
  WaveNetStack(int64_t width, int64_t layers, int64_t kernel)
      : gates(add_child<ModuleVector<TimeConv>>(*this, "gates")),
        outputs(add_child<ModuleVector<Linear>>(*this, "outputs")) {
    for (int64_t i = 0; i < layers; ++i) {
      gates->add(width, 2 * width, kernel);
      outputs->add(width, 2 * width);
    }
  }

  Tensor forward(Tensor x, const Tensor& mask) override {
    Tensor skipped = torch::zeros_like(x);
    for (size_t i = 0; i < gates->items.size(); ++i) {
      const std::vector<Tensor> gate = gates->items[i]->forward(x * mask).chunk(2, 2);
      const std::vector<Tensor> parts =
          outputs->items[i]->forward(gate[0].tanh() * gate[1].sigmoid()).chunk(2, 2);
      x = x + parts[0];
      skipped = skipped + parts[1];
    }
    return skipped;
  }

  std::shared_ptr<ModuleVector<TimeConv>> gates;
  std::shared_ptr<ModuleVector<Linear>> outputs;
};

struct ConvStack : Stack {
  ConvStack(const std::vector<int64_t>& widths, int64_t kernel, Tensor (*function)(const Tensor&),
            double dropout_rate)
      : convs(add_child<ModuleVector<TimeConv>>(*this, "convs")),
        norms(add_child<ModuleVector<nn::LayerNormImpl>>(*this, "norms")),
        activation(function),
        dropout(dropout_rate) {
    for (size_t i = 1; i < widths.size(); ++i) {
      convs->add(widths[i - 1], widths[i], kernel);
      if (i + 1 < widths.size()) norms->add(std::vector{widths[i]});
    }
  }

  Tensor forward(Tensor x, const Tensor& mask) override {
    for (size_t i = 0; i < norms->items.size(); ++i) {
      x = drop_out(norms->items[i]->forward(activation(convs->items[i]->forward(x * mask))), dropout,
                   is_training());
    }
    return convs->items.back()->forward(x * mask);
  }

  std::shared_ptr<ModuleVector<TimeConv>> convs;
  std::shared_ptr<ModuleVector<nn::LayerNormImpl>> norms;
  Tensor (*activation)(const Tensor&);
  double dropout;
};

}  // namespace

std::shared_ptr<Stack> convnext_stack(int64_t width, int64_t layers, int64_t kernel, double dropout) {
  return std::make_shared<ConvNextStack>(width, layers, kernel, dropout);
}

std::shared_ptr<Stack> bilstm_stack(int64_t inputs, int64_t width, int64_t layers, double dropout) {
  return std::make_shared<BiLstmStack>(inputs, width, layers, dropout);
}

std::shared_ptr<Stack> transformer_stack(int64_t width, int64_t layers, int64_t heads, double dropout) {
  return std::make_shared<TransformerStack>(width, layers, heads, dropout);
}

std::shared_ptr<Stack> wavenet_stack(int64_t width, int64_t layers, int64_t kernel) {
  return std::make_shared<WaveNetStack>(width, layers, kernel);
}

std::shared_ptr<Stack> conv_stack(const std::vector<int64_t>& widths, int64_t kernel,
                                  Tensor (*activation)(const Tensor&), double dropout) {
  return std::make_shared<ConvStack>(widths, kernel, activation, dropout);
}

}  // namespace kobushi
