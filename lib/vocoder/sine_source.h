// The source of openvpi's NSF-HiFiGAN (after Wang, Takaki and Yamagishi 2019).
#pragma once

#include "nn/torch.h"
#include "stream/recipe.h"

namespace kobushi {

// These vocoders learned from F0 that was drawn through unvoiced frames, so a gap takes the pitch of voice
// that is within this many frames, or else a usual one.
constexpr int64_t kSineFillFrames = 8;

// The phase of one sine at F0, with `steps` samples to a frame.
class SinePhase {
 public:
  // If it `glides`, F0 moves evenly from one frame to the next; else it holds for the frame.
  SinePhase(const Recipe& recipe, int64_t steps, bool glides)
      : frame_seconds_(1 / recipe.frame_rate()), steps_(steps), glides_(glides) {}

  // Cycles from the first frame to each, and to the one after the last: [batch, frames + 1], double.
  Tensor at_frames(const Tensor& f0) const;
  // [batch, frames * steps], from 0 to 1, when the first frame is at `phase`.
  Tensor at_samples(const Tensor& f0, const Tensor& phase) const;

 private:
  Tensor within_frames(const Tensor& f0, const Tensor& steps) const;

  double frame_seconds_;
  int64_t steps_;
  bool glides_;
};

}  // namespace kobushi
