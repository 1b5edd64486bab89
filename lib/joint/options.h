// What joint-train takes.
#pragma once

#include <optional>
#include <string>

#include "run/loop_options.h"
#include "run/schedule.h"

namespace kobushi {

struct LossWeights {
  double duration = 1;
  double acoustic_mel = 1;
  double pitch = 0.2;
  double voicing = 0.2;
  double adversarial = 1;
  double feature_matching = 2;
  double vocoder_mel = 45;
  double variance = 0;
  std::optional<double> spectral;  // by default 45 for the source-filter vocoder, and 0 for HiFi-GAN
};

struct JointOptions {
  LoopOptions loop;
  ScheduleOptions schedule;
  std::string schedule_file;

  std::optional<std::string> acoustic;
  std::optional<std::string> vocoder;
  std::optional<std::string> discriminator;
  std::string init;
  std::string init_acoustic;
  std::string init_vocoder;
  std::string freeze = "none";

  int clip_frames = 192;
  int segment_frames = 32;
  double augment = 0;
  double dropout = 0.1;
  LossWeights weights;

  std::optional<double> acoustic_rate;
  std::optional<double> vocoder_rate;
  std::optional<double> joint_rate;
  double discriminator_rate = 2e-4;
  double beta1 = 0.8;
  double beta2 = 0.99;
  double weight_decay = 0.01;
  double acoustic_clip = 1;
  std::string decay = "cosine";
};

cli::Options joint_options(JointOptions& options);

}  // namespace kobushi
