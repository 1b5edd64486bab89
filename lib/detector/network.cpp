#include "detector/network.h"

#include "base/error.h"
#include "nn/crnn_layers.h"
#include "nn/device.h"
#include "nn/spectra.h"
#include "nn/stacks.h"

namespace kobushi {
namespace {

namespace nn = torch::nn;

// The CRNN of Yamamoto, Nam and Terasawa (2022): three convolutions pooled in frequency, a BiGRU and a dense
// layer.
class Crnn : public DetectorNetwork {
 public:
  Crnn(const Recipe& recipe, int64_t classes, bool pitch)
      : recipe_(recipe), peaks_(band_peaks(recipe)), pitch_(pitch) {
    if (recipe.bands != 64) throw Error("the paper's CRNN takes 64 Mel bands, not {}", recipe.bands);
    convs_ = add_child<ModuleVector<ConvBlock>>(*this, "convs");
    const auto norms = add_child<ModuleVector<nn::BatchNorm2dImpl>>(*this, "norms");
    for (int64_t inputs = pitch ? 2 : 1; const int64_t pool : {8, 4, 2}) {
      norms->add(kWidth);
      convs_->add(std::exchange(inputs, kWidth), norms->items.back(), pool);
    }
    gru_ = add_child<BiGru>(*this, "gru", kWidth, kUnits);
    dense_ = add_child<Linear>(*this, "dense", 2 * kUnits, kUnits);
    output_ = add_child<Linear>(*this, "output", kUnits, classes);
  }

  Tensor forward(const Tensor& mel, const Tensor& f0) override {
    std::vector<Tensor> channels = {(mel / (recipe_.log_scale() * recipe_.power) + 5) / 3};
    if (pitch_) channels.push_back(pitchgram(f0));
    Tensor x = torch::stack(channels, 3).permute({0, 3, 2, 1});  // [batch, channels, bands, frames]
    for (const auto& block : convs_->items) x = block->forward(x);
    const Autocast full_precision(mel.device(), false);
    x = gru_->forward(x.squeeze(2).transpose(1, 2).to(torch::kFloat));  // [batch, frames, 2 * units]
    return output_->forward(torch::relu(dense_->forward(x)));
  }

 private:
  static constexpr int64_t kWidth = 128;
  static constexpr int64_t kUnits = 32;

  // 1 in the band whose peak is nearest to F0.
  Tensor pitchgram(const Tensor& f0) const {
    const Tensor& peaks = peaks_.beside(f0);
    return torch::one_hot((f0.unsqueeze(2) - peaks).abs().argmin(2), recipe_.bands) *
           (f0 > 0).unsqueeze(2).to(torch::kFloat);
  }

  Recipe recipe_;
  Constant peaks_;
  bool pitch_;
  std::shared_ptr<ModuleVector<ConvBlock>> convs_;
  std::shared_ptr<BiGru> gru_;
  std::shared_ptr<Linear> dense_, output_;
};

// Ours. One branch reads the pitch contour in continuous cents, where a Mel band is too wide to show a scoop.
// The other reads the spectrum beside the harmonics that F0 predicts. A BiLSTM joins them, as in PrimaDNN'.
// No input depends on the recording's level.
class ContourNetwork : public DetectorNetwork {
 public:
  ContourNetwork(const Recipe& recipe, int64_t classes)
      : recipe_(recipe), peaks_(band_peaks(recipe)), comb_(recipe) {
    contour_input_ = add_child<Linear>(*this, "contour_input", kContourFeatures, kWidth);
    contour_ = register_module("contour", convnext_stack(kWidth, 4, 13, kDropout));
    spectrum_input_ =
        add_child<Linear>(*this, "spectrum_input", 3 * recipe.bands + kHalfHarmonics + 3, kWidth);
    spectrum_ = register_module("spectrum", convnext_stack(kWidth, 3, 5, kDropout));
    memory_ = register_module("memory", bilstm_stack(2 * kWidth, 2 * kWidth, 1, 0));
    output_ = add_child<Linear>(*this, "output", 4 * kWidth, classes);
    output_->bias.detach().fill_(-3);  // techniques are rare
  }

  Tensor forward(const Tensor& mel, const Tensor& f0) override {
    const Tensor logs = mel / (recipe_.log_scale() * recipe_.power);
    const Tensor level = logs.logsumexp(2);  // [batch, frames]
    const int64_t second = std::llround(recipe_.frame_rate());
    const Tensor loudness =
        ((level - torch::max_pool1d(level, 2 * second + 1, 1, second)).clamp_min(-6) + 1) / 2;
    const Tensor voiced = (f0 > 0).to(torch::kFloat);
    const Tensor pitch = voiced * (pitch_of(f0) - 60);

    const Tensor shape = ((logs - level.unsqueeze(2)).clamp_min(-11) + 6) / 2;
    const Tensor comb = (comb_(f0) + 0.1).log();
    // This follows the comb unless there is noise.
    const Tensor ripple = 2 * (shape - torch::avg_pool1d(shape, 9, 1, 4, false, false));
    const Tensor frame = torch::stack({voiced, pitch / 8, loudness}, 2);
    Tensor spectrum =
        spectrum_->forward(spectrum_input_->forward(torch::cat(
                               {shape, comb, ripple * comb, at_half_harmonics(shape, f0), frame}, 2)),
                           {});
    // Without the spectrum now and then, pitch techniques are learned from the contour, which real singing
    // shares.
    if (is_training()) spectrum = spectrum * (torch::rand({mel.size(0), 1, 1}, mel.options()) > 0.15);
    const Tensor contour =
        contour_->forward(contour_input_->forward(contour_features(pitch, voiced, loudness)), {});
    const Tensor both = torch::cat({contour, spectrum}, 2).to(torch::kFloat);
    const Autocast full_precision(mel.device(), false);
    return output_->forward(
        torch::cat({both, memory_->forward(both, torch::ones_like(voiced).unsqueeze(2))}, 2));
  }

 private:
  static constexpr int64_t kWidth = 64;
  static constexpr int64_t kContourFeatures = 7;
  static constexpr int64_t kHalfHarmonics = 24;
  static constexpr double kDropout = 0.1;

  // The spectrum on each of the first harmonics and midway between them, whatever the pitch.
  Tensor at_half_harmonics(const Tensor& shape, const Tensor& f0) const {
    const Tensor& peaks = peaks_.beside(f0);
    const Tensor hz = f0.unsqueeze(2) * torch::arange(1, kHalfHarmonics + 1, f0.options()) / 2;
    return interpolated(shape, peaks, hz) * (f0 > 0).unsqueeze(2);
  }

  // The slope at two sensitivities, and the distance from the mean pitch over three spans.
  Tensor contour_features(const Tensor& pitch, const Tensor& voiced, const Tensor& loudness) const {
    const Tensor slope =
        torch::constant_pad_nd(pitch.diff() * voiced.slice(1, 1) * voiced.slice(1, 0, -1), {1, 0}) *
        (recipe_.frame_rate() / 100);
    std::vector<Tensor> features = {voiced, loudness, 2 * (5 * slope).tanh(), 2 * slope.tanh()};
    for (const auto& [seconds, scale] : {std::pair(0.05, 3.0), {0.1, 1.5}, {0.25, 0.6}}) {
      const int64_t reach = std::llround(seconds * recipe_.frame_rate());
      const auto mean = [&](const Tensor& values) {
        return torch::avg_pool1d(values, 2 * reach + 1, 1, reach);
      };
      features.push_back(2 * voiced * (scale * (pitch - mean(pitch) / (mean(voiced) + 1e-6))).tanh());
    }
    return torch::stack(features, 2);
  }

  Recipe recipe_;
  Constant peaks_;
  HarmonicComb comb_;
  std::shared_ptr<Linear> contour_input_, spectrum_input_, output_;
  std::shared_ptr<Stack> contour_, spectrum_, memory_;
};

}  // namespace

std::shared_ptr<DetectorNetwork> make_detector(const Json& config, const Recipe& recipe, int64_t classes) {
  const std::string architecture = config.at("architecture");
  if (architecture == "crnn") return std::make_shared<Crnn>(recipe, classes, takes_f0(config));
  if (architecture == "contour") return std::make_shared<ContourNetwork>(recipe, classes);
  throw Error("unknown detector architecture '{}'; update Kobushi", architecture);
}

bool takes_f0(const Json& config) { return config.value("pitch", true); }

}  // namespace kobushi
