#include "acoustic/visinger.h"

#include "nn/noise.h"
#include "nn/weights.h"

namespace kobushi {
namespace {

constexpr int64_t kCouplings = 4;
constexpr double kTemperature = 0.667;  // of the draw from the prior, as in VITS

}  // namespace

struct VISinger::WaveNet : Module {
  WaveNet(int64_t inputs, int64_t width, int64_t layers, int64_t outputs)
      : input(add_child<Linear>(*this, "input", inputs, width)),
        stack(register_module("stack", wavenet_stack(width, layers, 5))),
        output(add_child<Linear>(*this, "output", width, outputs)) {}

  Tensor forward(const Tensor& x, const Tensor& mask) const {
    return output->forward(stack->forward(input->forward(x), mask)).to(torch::kFloat);
  }

  std::shared_ptr<Linear> input;
  std::shared_ptr<Stack> stack;
  std::shared_ptr<Linear> output;
};

VISinger::VISinger(const Json& config, const Recipe& recipe, double dropout)
    : AcousticModel(config, recipe, dropout),
      couplings_(add_child<ModuleVector<WaveNet>>(*this, "couplings")) {
  const int64_t width = config["width"];
  const int64_t latent = frame_width();
  if (latent % 4 != 0) throw Error("the latent width must be a multiple of 4");
  posterior_ = add_child<WaveNet>(*this, "posterior", recipe.bands, width,
                                  size_in(config, "posterior_layers", 1, 32), 2 * latent);
  for (int i = 0; i < kCouplings; ++i) {
    couplings_->add(latent / 2, width, size_in(config, "coupling_layers", 1, 32), latent / 2);
    for (const Tensor& weight : couplings_->items.back()->output->parameters()) weight.detach().zero_();
  }
  phoneme_predictor_ = register_module("phoneme_predictor", transformer_stack(latent, 2, 2, dropout));
  phoneme_output_ = add_child<Linear>(*this, "phoneme_output", latent, std::ssize(repertoire().phonemes));
}

std::vector<Tensor> VISinger::posterior(const Tensor& mel, const Tensor& mask) const {
  return posterior_->forward((mel - mel_mean()) / mel_deviation(), mask).chunk(2, 2);
}

// Each coupling shifts one half of the channels by a function of the other, so volume is kept.
Tensor VISinger::flow(const Tensor& latent, const Tensor& mask, bool backwards) const {
  std::vector<Tensor> halves = latent.chunk(2, 2);
  for (int64_t step = 0; step < kCouplings; ++step) {
    const int64_t i = backwards ? kCouplings - 1 - step : step;
    halves[1 - i % 2] =
        halves[1 - i % 2].add(couplings_->items[i]->forward(halves[i % 2], mask), backwards ? -1 : 1);
  }
  return torch::cat(halves, 2);
}

MelOutput VISinger::decode(const Tensor& expanded, const FrameInput& frames, const Tensor& f0) {
  const std::vector<Tensor> prior = decoder_heads(expanded, frames, f0);
  const Tensor noise = placed_noise(frames.first, expanded.size(1), frame_width());
  return {.mel = flow(prior[0] + kTemperature * prior[1].exp() * noise, frames.mask, true)};
}

VISinger::Posterior VISinger::listen(const Tensor& mel, const Tensor& expanded, const FrameInput& frames,
                                     const Tensor& f0) {
  const std::vector<Tensor> prior = decoder_heads(expanded, frames, f0);
  const std::vector<Tensor> heard = posterior(mel, frames.mask);
  const Tensor noise =
      is_training() ? torch::randn_like(heard[0]) : placed_noise(frames.first, mel.size(1), frame_width());
  const Tensor latent = heard[0] + heard[1].exp() * noise;
  const Tensor distance = (flow(latent, frames.mask, false) - prior[0]) * (-prior[1]).exp();
  return {.latent = latent,
          .divergence = (prior[1] - heard[1] + (distance.square() - 1) / 2).sum(2),
          .phonemes =
              phoneme_output_->forward(phoneme_predictor_->forward(latent, frames.mask)).to(torch::kFloat)};
}

// What the posterior encoder makes of the quietest sound that it can have heard.
Tensor VISinger::silent_frame() {
  constexpr int64_t kFrames = 129;  // as far as 32 layers reach
  const Tensor quiet = (mel_mean() - 3 * mel_deviation()).maximum(AcousticModel::silent_frame());
  return posterior(quiet.expand({1, kFrames, -1}),
                   torch::ones({1, kFrames, 1}, quiet.options()))[0][0][kFrames / 2];
}

std::shared_ptr<AcousticModel> make_acoustic_model(const Json& config, const Recipe& recipe, double dropout) {
  if (config.contains("latent")) return std::make_shared<VISinger>(config, recipe, dropout);
  return std::make_shared<AcousticModel>(config, recipe, dropout);
}

}  // namespace kobushi
