#pragma once

#include "detector/training.h"
#include "nn/torch.h"

namespace kobushi {

// For each logit. Focal loss (Lin et al. 2017) is -alpha (1 - pt)^gamma log pt, as the paper writes it; its
// balanced form weights the positives by alpha and the negatives by 1 - alpha.
inline Tensor detection_loss(const Tensor& logits, const Tensor& targets, const DetectorTraining& options) {
  Tensor cross_entropy = torch::softplus(logits) - targets * logits;
  if (options.loss == "bce") return cross_entropy;
  const Tensor focal = (-(-cross_entropy).expm1()).clamp_min(1e-12).pow(options.focal_gamma) * cross_entropy;
  return options.loss == "focal"
             ? options.focal_alpha * focal
             : (1 - options.focal_alpha + targets * (2 * options.focal_alpha - 1)) * focal;
}

}  // namespace kobushi
