#pragma once

#include <map>
#include <optional>

#include "nn/conv.h"
#include "vocoder/sine_source.h"
#include "vocoder/vocoder.h"

namespace kobushi {

// The generator of HiFi-GAN (Kong, Kim and Bae 2020). Its tensors have the names that the authors gave them.
// With a "source" it is openvpi's NSF-HiFiGAN, which adds sines at F0: nine harmonics after every upsampling,
// or one sine after the second. With a "latent" width it is VISinger's decoder, and takes such frames for
// Mel.
class HifiGan : public Vocoder {
 public:
  HifiGan(const Json& config, const Recipe& recipe);

  Tensor forward(const VocoderInput& input) override;
  int64_t context_frames() const override { return context_frames_; }
  bool takes_f0() const override { return phase_.has_value(); }
  Tensor cycles_at_frames(const Tensor& f0) const override;
  void set_mel_statistics(const Tensor& mean, const Tensor& deviation) override;

 private:
  struct ResidualBlock;

  void add_source(const Json& config, const Recipe& recipe);
  // [batch, 1, samples]
  Tensor source(const VocoderInput& input) const;

  Tensor mean_, scale_;  // [bands]
  std::shared_ptr<NormedConv> first_;
  std::shared_ptr<ModuleVector<NormedConv>> upsamplers_;
  std::shared_ptr<ModuleVector<ResidualBlock>> blocks_;  // those of the first stage, then of the second, ...
  std::shared_ptr<NormedConv> last_;
  int64_t context_frames_ = 0;

  std::optional<SinePhase> phase_;
  std::shared_ptr<torch::nn::LinearImpl> merge_;                         // of the harmonics
  std::map<size_t, std::shared_ptr<torch::nn::Conv1dImpl>> injections_;  // by stage
  double noise_ = 0;
};

constexpr float kHifiGanSlope = 0.1;  // of its leaky ReLUs

}  // namespace kobushi
