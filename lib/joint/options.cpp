#include "joint/options.h"

namespace kobushi {
namespace {

using cli::option;

cli::Options network_options(JointOptions& options) {
  return {
      option("acoustic", options.acoustic, "KIND",
             "the acoustic model; conv by default; bilstm, transformer and visinger have the paper's sizes")
          .choices({"conv", "conv-tiny", "bilstm", "bilstm-small", "bilstm-tiny", "transformer",
                    "transformer-small", "transformer-tiny", "visinger", "visinger-small", "visinger-tiny"}),
      option("vocoder", options.vocoder, "KIND",
             "the vocoder; source-filter by default, or hifigan-v1 for VISinger")
          .choices({"source-filter", "source-filter-fine", "source-filter-tiny", "hifigan-v1", "hifigan-v2",
                    "hifigan-v3", "hifigan-tiny"}),
      option("discriminator", options.discriminator, "KIND",
             "the discriminators; by default full for HiFi-GAN and none for source-filter")
          .choices({"none", "full", "small", "tiny"}),
      option("init", options.init, "MODEL", "start from this voice or checkpoint; voice is the bundled one")
          .suggest({"voice"}),
      option("init-acoustic", options.init_acoustic, "MODEL", "start the acoustic model from this one")
          .suggest({"voice"}),
      option("init-vocoder", options.init_vocoder, "MODEL",
             "start the vocoder from this one, and the discriminators if it has them")
          .suggest({"voice"}),
      option("freeze", options.freeze, "PART", "keep this network as it starts")
          .choices({"none", "acoustic", "vocoder"}),
  };
}

cli::Options batch_options(JointOptions& options) {
  return {
      option("clip-frames", options.clip_frames, "N",
             "the most frames of a phrase that the acoustic model trains on at once")
          .range(16, 8192),
      option("segment-frames", options.segment_frames, "N", "frames of each clip that the vocoder trains on")
          .range(8, 1024),
      option("augment", options.augment, "SHARE",
             "of the vocoder's segments, the share played at another speed, pitch and level while p is 0")
          .range(0, 1),
      option("dropout", options.dropout, "SHARE",
             "dropout in the acoustic model and the source-filter vocoder")
          .range(0, 0.9),
  };
}

cli::Options weight_options(LossWeights& weights) {
  const auto weight = [](const std::string& name, auto& target, const std::string& what) {
    return option(name + "-weight", target, "X", "weight of " + what).range(0, 1e4);
  };
  return {
      weight("duration", weights.duration, "the duration loss"),
      weight("acoustic-mel", weights.acoustic_mel, "the acoustic model's Mel loss"),
      weight("pitch", weights.pitch, "the pitch loss"),
      weight("voicing", weights.voicing, "the voicing loss"),
      weight("adversarial", weights.adversarial, "the adversarial loss"),
      weight("feature", weights.feature_matching, "the feature-matching loss"),
      weight("vocoder-mel", weights.vocoder_mel, "the vocoder's Mel loss"),
      weight("variance", weights.variance,
             "the loss on how much the sung spectrum varies, which undoes over-smoothing"),
      weight(
          "spectral", weights.spectral,
          "the vocoder's spectrum and envelope losses; by default 45 for source-filter and 0 for HiFi-GAN"),
  };
}

cli::Options optimiser_options(JointOptions& options) {
  return {
      option("acoustic-rate", options.acoustic_rate, "X",
             "the acoustic model's learning rate; 0.001 by default, or 0.0003 from a trained one")
          .range(0, 1e6),
      option("vocoder-rate", options.vocoder_rate, "X",
             "the vocoder's learning rate; by default 0.0002, or 0.002 for a new source-filter")
          .range(0, 1e6),
      option("discriminator-rate", options.discriminator_rate, "X", "the discriminators' learning rate")
          .range(0, 1e6),
      option("joint-rate", options.joint_rate, "X", "one learning rate for all networks while p is above 0")
          .range(0, 1e6),
      option("decay", options.decay, "KIND",
             "rates warm up and fall to 0 along a cosine, or fall by 0.999875 an epoch")
          .choices({"cosine", "exponential"}),
      option("beta1", options.beta1, "X", "AdamW's first decay, for vocoder and discriminators")
          .range(0, 0.9999),
      option("beta2", options.beta2, "X", "AdamW's second decay, for vocoder and discriminators")
          .range(0, 0.9999),
      option("weight-decay", options.weight_decay, "X", "AdamW's weight decay").range(0, 10),
      option("acoustic-clip", options.acoustic_clip, "X",
             "the largest norm of the acoustic model's gradient; 0 for any")
          .range(0, 1e6),
  };
}

}  // namespace

cli::Options joint_options(JointOptions& options) {
  const cli::Options length = {
      option("epochs", options.schedule.epochs, "N", "how many epochs to train; 100 by default")
          .range(1, kMaxEpochs),
      option("schedule", options.schedule_file, "FILE",
             "p for each epoch, as p-schedule prints it; in place of --epochs to --shape"),
      option("until", options.loop.until, "T", "stop after this many epochs, to be resumed or forked")
          .range(1, kMaxEpochs),
      option("fork", options.loop.fork, "DIR",
             "go on from this run, which may differ only in the p that lies ahead")};
  return loop_options(options.loop) + length + schedule_options(options.schedule) + network_options(options) +
         batch_options(options) + weight_options(options.weights) + optimiser_options(options);
}

}  // namespace kobushi
