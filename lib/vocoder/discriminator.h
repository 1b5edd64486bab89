#pragma once

#include <string>
#include <vector>

#include "nn/conv.h"

namespace kobushi {

// What one critic makes of some audio: the output of each layer as [batch, values]. The last is its verdict.
using FeatureMaps = std::vector<Tensor>;

// HiFi-GAN's period and scale discriminators.
class Discriminator : public Module {
 public:
  // "full" is the paper's; "small" is an eighth as wide; "tiny" is narrower yet, with three critics of the
  // eight.
  explicit Discriminator(const std::string& preset);

  // [batch, samples] to the maps of each critic.
  std::vector<FeatureMaps> forward(const Tensor& audio) const;
  // Call once a training step.
  void power_iterate();

 private:
  struct Critic;

  std::shared_ptr<ModuleVector<Critic>> critics_;
};

}  // namespace kobushi
