#include "vocoder/hifigan.h"

#include "base/error.h"
#include "nn/weights.h"

namespace kobushi {
namespace {

constexpr size_t kMostParts = 8;

const Json& list_in(const Json& config, const char* field) {
  const Json& list = config.at(field);
  if (!list.is_array() || list.empty() || list.size() > kMostParts)
    throw Error("{} must list 1 to {} entries", field, kMostParts);
  return list;
}

}  // namespace

struct HifiGan::ResidualBlock : Module {
  ResidualBlock(const Json& config, int64_t width, bool paired)
      : dilated(add_child<ModuleVector<NormedConv>>(*this, paired ? "convs1" : "convs")),
        plain(add_child<ModuleVector<NormedConv>>(*this, "convs2")) {
    const int64_t kernel = size_in(config, "kernel", 1, 41);
    if (kernel % 2 == 0) throw Error("a residual block's kernel must be odd");
    for (const Json& entry : list_in(config, "dilations")) {
      const int64_t dilation = size_in({{"dilation", entry}}, "dilation", 1, 64);
      dilated->add(ConvShape{.inputs = width, .outputs = width, .kernel = kernel, .dilation = dilation});
      if (paired) plain->add(ConvShape{.inputs = width, .outputs = width, .kernel = kernel});
      reach += kernel / 2 * (dilation + (paired ? 1 : 0));
    }
  }

  Tensor forward(Tensor x) const {
    for (size_t i = 0; i < dilated->items.size(); ++i) {
      const Tensor y = dilated->items[i]->forward(hifigan_activation(x));
      x = x + (plain->items.empty() ? y : plain->items[i]->forward(hifigan_activation(y)));
    }
    return x;
  }

  std::shared_ptr<ModuleVector<NormedConv>> dilated, plain;
  int64_t reach = 0;  // samples to each side
};

HifiGan::HifiGan(const Json& config, const Recipe& recipe)
    : mean_(register_buffer("mean", torch::zeros({recipe.bands}))),
      scale_(register_buffer("scale", torch::ones({recipe.bands}))) {
  int64_t width = size_in(config, "width", 1 << list_in(config, "stages").size(), 2048);
  const bool paired = size_in(config, "convs_per_dilation", 1, 2) == 2;
  first_ = add_child<NormedConv>(*this, "conv_pre",
                                 ConvShape{.inputs = recipe.bands, .outputs = width, .kernel = 7});
  upsamplers_ = add_child<ModuleVector<NormedConv>>(*this, "ups");
  blocks_ = add_child<ModuleVector<ResidualBlock>>(*this, "resblocks");
  double samples_per_frame = 1;
  double reach_frames = 3;
  for (const Json& stage : config["stages"]) {
    const int64_t rate = size_in(stage, "rate", 1, 64);
    const int64_t kernel = size_in(stage, "kernel", rate, 128);
    upsamplers_->add(ConvShape{
        .inputs = width, .outputs = width / 2, .kernel = kernel, .stride = rate, .transposed = true});
    width /= 2;
    int64_t reach = 0;
    for (const Json& block : list_in(config, "blocks")) {
      blocks_->add(block, width, paired);
      reach = std::max(reach, blocks_->items.back()->reach);
    }
    samples_per_frame *= static_cast<double>(rate);
    reach_frames += static_cast<double>(kernel + reach) / samples_per_frame;
  }
  if (samples_per_frame != recipe.hop)
    throw Error("the vocoder upsamples by {}, but the hop is {}", samples_per_frame, recipe.hop);
  last_ = add_child<NormedConv>(*this, "conv_post", ConvShape{.inputs = width, .outputs = 1, .kernel = 7});
  context_frames_ = std::llround(std::ceil(reach_frames));
}

void HifiGan::set_mel_statistics(const Tensor& mean, const Tensor& deviation) {
  mean_.copy_(mean);
  scale_.copy_(deviation);
}

Tensor HifiGan::forward(const VocoderInput& input) {
  Tensor x = first_->forward(((input.mel - mean_) / scale_).transpose(1, 2));  // [batch, channels, time]
  const size_t per_stage = blocks_->items.size() / upsamplers_->items.size();
  auto block = blocks_->items.begin();
  for (const auto& upsampler : upsamplers_->items) {
    x = upsampler->forward(hifigan_activation(x));
    Tensor sum = (*block++)->forward(x);
    for (size_t i = 1; i < per_stage; ++i) sum = sum + (*block++)->forward(x);
    x = sum / static_cast<double>(per_stage);
  }
  // The authors' last activation has the default slope of 0.01, and their weights depend on it.
  return last_->forward(torch::leaky_relu(x)).to(torch::kFloat).tanh().squeeze(1);
}

}  // namespace kobushi
