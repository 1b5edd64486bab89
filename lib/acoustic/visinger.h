#pragma once

#include "acoustic/model.h"

namespace kobushi {

// VISinger (Zhang et al. 2022), without its decoder, which is a HiFi-GAN. Its frames are latent, not Mel.
//
// The acoustic model's decoder is the frame prior network, and gives a Gaussian for each frame. In training,
// a posterior encoder draws the frames from the recording, and a flow carries them into the prior's space. In
// singing, they are drawn from the prior and carried back.
class VISinger : public AcousticModel {
 public:
  VISinger(const Json& config, const Recipe& recipe, double dropout);

  MelOutput decode(const Tensor& expanded, const FrameInput& frames, const Tensor& f0) override;
  Tensor silent_frame() override;

  struct Posterior {
    Tensor latent;      // [batch, frames, latent]; outside training, always the same draw
    Tensor divergence;  // [batch, frames]: an estimate of KL(posterior || prior)
    Tensor phonemes;    // [batch, frames, phonemes]: the phoneme predictor's logits
  };

  Posterior listen(const Tensor& mel, const Tensor& expanded, const FrameInput& frames, const Tensor& f0);
  // From the posterior's space to the prior's, or `backwards`.
  Tensor flow(const Tensor& latent, const Tensor& mask, bool backwards) const;

 private:
  struct WaveNet;

  // The mean and the log of the scale.
  std::vector<Tensor> posterior(const Tensor& mel, const Tensor& mask) const;

  std::shared_ptr<WaveNet> posterior_;
  std::shared_ptr<ModuleVector<WaveNet>> couplings_;
  std::shared_ptr<Stack> phoneme_predictor_;
  std::shared_ptr<Linear> phoneme_output_;
};

// A VISinger if `config` has a "latent" width, or else a model of Mel.
std::shared_ptr<AcousticModel> make_acoustic_model(const Json& config, const Recipe& recipe,
                                                   double dropout = 0);

}  // namespace kobushi
