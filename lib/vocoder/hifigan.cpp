#include "vocoder/hifigan.h"

#include <numbers>

#include "base/error.h"
#include "nn/device.h"
#include "nn/noise.h"
#include "nn/weights.h"

namespace kobushi {
namespace {

constexpr size_t kMostParts = 8;
constexpr int64_t kHarmonics = 9;

const Json& list_in(const Json& config, const char* field) {
  const Json& list = config.at(field);
  if (!list.is_array() || list.empty() || list.size() > kMostParts)
    throw Error("{} must list 1 to {} entries", field, kMostParts);
  return list;
}

}  // namespace

struct HifiGan::ResidualBlock : Module {
  ResidualBlock(const Json& config, int64_t width, bool paired, bool precise)
      : dilated(add_child<ModuleVector<NormedConv>>(*this, paired ? "convs1" : "convs")),
        plain(add_child<ModuleVector<NormedConv>>(*this, "convs2")) {
    const int64_t kernel = size_in(config, "kernel", 1, 41);
    if (kernel % 2 == 0) throw Error("a residual block's kernel must be odd");
    for (const Json& entry : list_in(config, "dilations")) {
      const int64_t dilation = size_in({{"dilation", entry}}, "dilation", 1, 64);
      ConvShape shape{
          .inputs = width, .outputs = width, .kernel = kernel, .precise = precise, .slope = kHifiGanSlope};
      if (paired) plain->add(shape);
      shape.dilation = dilation;
      dilated->add(shape);
      reach += kernel / 2 * (dilation + (paired ? 1 : 0));
    }
  }

  Tensor forward(Tensor x) const {
    for (size_t i = 0; i < dilated->items.size(); ++i) {
      const NormedConv& first = *dilated->items[i];
      x = plain->items.empty() ? first.forward(x, x) : plain->items[i]->forward(first.forward(x), x);
    }
    return x;
  }

  std::shared_ptr<ModuleVector<NormedConv>> dilated, plain;
  int64_t reach = 0;  // samples to each side
};

// The upsamplers and the first two stages settle the phase of the voice, which a rounding error shifts. With
// them in bfloat16 too, a trained network's output is only 17 dB above its error.
HifiGan::HifiGan(const Json& config, const Recipe& recipe) {
  const int64_t inputs = config.contains("latent") ? size_in(config, "latent", 1, 2048) : recipe.bands;
  mean_ = register_buffer("mean", torch::zeros({inputs}));
  scale_ = register_buffer("scale", torch::ones({inputs}));
  int64_t width = size_in(config, "width", 1 << list_in(config, "stages").size(), 2048);
  const bool paired = size_in(config, "convs_per_dilation", 1, 2) == 2;
  first_ = add_child<NormedConv>(*this, "conv_pre",
                                 ConvShape{.inputs = inputs, .outputs = width, .kernel = 7, .precise = true});
  upsamplers_ = add_child<ModuleVector<NormedConv>>(*this, "ups");
  blocks_ = add_child<ModuleVector<ResidualBlock>>(*this, "resblocks");
  double samples_per_frame = 1;
  double reach_frames = 3;
  for (const Json& stage : config["stages"]) {
    const int64_t rate = size_in(stage, "rate", 1, 64);
    const int64_t kernel = size_in(stage, "kernel", rate, 128);
    upsamplers_->add(ConvShape{.inputs = width,
                               .outputs = width / 2,
                               .kernel = kernel,
                               .stride = rate,
                               .transposed = true,
                               .pads_less = stage.value("pads_less", false),
                               .precise = true,
                               .slope = kHifiGanSlope});
    width /= 2;
    int64_t reach = 0;
    for (const Json& block : list_in(config, "blocks")) {
      blocks_->add(block, width, paired, upsamplers_->items.size() <= 2);
      reach = std::max(reach, blocks_->items.back()->reach);
    }
    samples_per_frame *= static_cast<double>(rate);
    reach_frames += static_cast<double>(kernel + reach) / samples_per_frame;
  }
  if (samples_per_frame != recipe.hop)
    throw Error("the vocoder upsamples by {}, but the hop is {}", samples_per_frame, recipe.hop);
  // The authors' last activation has the default slope of 0.01, and their weights depend on it.
  last_ = add_child<NormedConv>(
      *this, "conv_post",
      ConvShape{.inputs = width, .outputs = 1, .kernel = 7, .precise = true, .slope = 0.01});
  context_frames_ = std::llround(std::ceil(reach_frames));
  if (config.contains("source")) add_source(config, recipe);
}

void HifiGan::add_source(const Json& config, const Recipe& recipe) {
  using torch::nn::Conv1dImpl;
  using torch::nn::Conv1dOptions;
  context_frames_ += kSineFillFrames + 2;
  noise_ = config.value("noise", 0.0);
  const Json& stages = config["stages"];
  const int64_t width = config["width"];
  if (config["source"] == "sine") {
    phase_.emplace(recipe, stages.at(0)["rate"].get<int64_t>() * stages.at(1)["rate"].get<int64_t>(), true);
    injections_[1] = add_child<Conv1dImpl>(*this, "source_conv", Conv1dOptions(1, width / 4, 1));
    return;
  }
  phase_.emplace(recipe, recipe.hop, false);
  merge_ = add_child<torch::nn::LinearImpl>(*this, "merge", kHarmonics, 1);
  const auto convs = add_child<ModuleVector<Conv1dImpl>>(*this, "noise_convs");
  int64_t stride = recipe.hop;
  for (size_t i = 0; i < stages.size(); ++i) {
    stride /= stages[i]["rate"].get<int64_t>();
    const bool last = i + 1 == stages.size();
    if (!last && stride % 2 != 0) throw Error("an NSF source needs even strides");
    convs->add(Conv1dOptions(1, width >> (i + 1), last ? 1 : 2 * stride).stride(stride).padding(stride / 2));
    injections_[i] = convs->items.back();
  }
}

Tensor HifiGan::cycles_at_frames(const Tensor& f0) const {
  return phase_ ? phase_->at_frames(f0)
                : torch::zeros({f0.size(0), f0.size(1) + 1}, f0.options().dtype(torch::kDouble));
}

Tensor HifiGan::source(const VocoderInput& input) const {
  const Autocast full_precision(input.f0.device(), false);
  const Tensor angle = 2 * std::numbers::pi * phase_->at_samples(input.f0, input.phase);  // [batch, samples]
  if (!merge_) return angle.sin().unsqueeze(1);
  // The authors start the overtones at random phases; these are as scattered, and always the same.
  const Tensor orders = torch::arange(1, kHarmonics + 1, angle.options());
  const Tensor sines = (angle.unsqueeze(2) * orders + 2.4 * (orders - 1).square()).sin();
  const Tensor noise = placed_noise(input.first_frame, input.f0.size(1), angle.size(1) / input.f0.size(1))
                           .flatten(1)
                           .unsqueeze(2);
  return (merge_->forward(0.1 * sines) + 0.003 * merge_->weight.norm() * noise).tanh().transpose(1, 2);
}

void HifiGan::set_mel_statistics(const Tensor& mean, const Tensor& deviation) {
  mean_.copy_(mean);
  scale_.copy_(deviation);
}

Tensor HifiGan::forward(const VocoderInput& input) {
  Tensor x = first_->forward(((input.mel - mean_) / scale_).transpose(1, 2));  // [batch, channels, time]
  if (noise_ > 0) x = x + noise_ * placed_noise(input.first_frame, x.size(2), x.size(1)).transpose(1, 2);
  const Tensor sines = phase_ ? source(input) : Tensor();
  const size_t per_stage = blocks_->items.size() / upsamplers_->items.size();
  auto block = blocks_->items.begin();
  for (size_t stage = 0; stage < upsamplers_->items.size(); ++stage) {
    x = upsamplers_->items[stage]->forward(x);
    if (injections_.contains(stage)) x = x + injections_.at(stage)->forward(sines);
    const Tensor sum = (*block++)->forward(x);
    for (size_t i = 1; i < per_stage; ++i) sum.add_((*block++)->forward(x));
    x = sum.mul_(1 / static_cast<double>(per_stage));
  }
  return last_->forward(x).to(torch::kFloat).tanh().squeeze(1);
}

}  // namespace kobushi
