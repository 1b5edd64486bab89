// The losses of joint training (Wu et al. 2023). Each is a tensor [batch] with a value for every example,
// so that padding and the division of a batch among processes change nothing.
#pragma once

#include "joint/batches.h"
#include "joint/networks.h"
#include "nn/weights.h"

namespace kobushi {

// Least squares, summed over the critics.
Tensor adversarial_loss(const std::vector<FeatureMaps>& fake);
Tensor discriminator_loss(const std::vector<FeatureMaps>& real, const std::vector<FeatureMaps>& fake);
// Mean absolute difference, summed over layers and critics. No gradient flows into `real`.
Tensor feature_matching_loss(const std::vector<FeatureMaps>& real, const std::vector<FeatureMaps>& fake);

struct AcousticPass {
  Tensor mel;    // predicted with the labelled durations and the true F0; by VISinger, only in validation
  Tensor heard;  // VISinger's latent frames from the recording, which its decoder always trains on
  NamedTensors losses;  // duration, pitch, voicing; and acoustic_mel, or VISinger's divergence and phoneme
};

struct Objective {
  NamedTensors terms;    // unweighted; the vocoder's are already mixed by p
  Tensor generator;      // the weighted sum, for acoustic model and vocoder
  Tensor discriminator;  // undefined without one
};

// The weight p of the predicted Mel. The losses take it from a tensor, so that a CUDA graph outlasts its
// changes.
struct PredictedShare {
  explicit PredictedShare(double p) : any(p > 0), all(p == 1), value(torch::full({}, p)) {}

  bool any, all;
  Tensor value;
};

class JointLoss {
 public:
  JointLoss(Networks networks, const LossWeights& weights, const Recipe& recipe, torch::Device device);

  AcousticPass acoustic_pass(const Batch& batch) const;
  // The batch's segments, with the Mel of an acoustic pass in place of the recording's.
  VocoderInput predicted_segment(const Batch& batch, const Tensor& mel) const;
  // Mean absolute difference of log-Mel over the whole band.
  Tensor mel_loss(const Tensor& audio, const Tensor& target) const;

  // Each vocoder term is p times its value on predicted Mel plus 1 - p times its value on true Mel.
  // A pass whose share is 0 is skipped, and so is one that could only train a frozen network.
  Objective operator()(const Batch& batch, const PredictedShare& p, const std::string& frozen = "none") const;

 private:
  NamedTensors vocoder_pass(const VocoderInput& input, const Batch& batch,
                            const std::vector<FeatureMaps>& real) const;

  Networks networks_;
  std::map<std::string, double> weights_;
  Recipe recipe_;
  LogMel full_band_;
};

}  // namespace kobushi
