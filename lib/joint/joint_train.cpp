#include "joint/joint_train.h"

#include "base/error.h"
#include "base/report.h"
#include "base/text.h"
#include "joint/task.h"

namespace kobushi {
namespace {

constexpr int kDefaultEpochs = 100;

// Only the leader reads the file: mpirun gives standard input to no other member.
std::vector<double> schedule_of(const JointOptions& options, const Team& team) {
  const ScheduleOptions& flags = options.schedule;
  if (options.schedule_file.empty()) return make_schedule(flags.epochs.value_or(kDefaultEpochs), flags);
  std::vector<double> schedule;
  if (team.leads()) schedule = parse_text_file(Input(options.schedule_file), parse_schedule);
  return team.leaders(schedule);
}

// All that decides the result, besides what the loop records itself.
Json settings_of(const JointOptions& options, const std::vector<double>& schedule, const Corpus& corpus,
                 const Task& task) {
  const auto given = [](const std::optional<double>& value) {
    return value ? Json(*value) : Json("default");
  };
  const LossWeights& weights = options.weights;
  return {{"corpus", corpus.fingerprint()},
          {"schedule", schedule},
          {"acoustic", task.description()["acoustic"]},
          {"vocoder", task.description()["vocoder"]},
          {"discriminator", task.description()["discriminator"]},
          {"init", {options.init, options.init_acoustic, options.init_vocoder}},
          {"freeze", options.freeze},
          {"clip-frames", options.clip_frames},
          {"segment-frames", options.segment_frames},
          {"augment", options.augment},
          {"dropout", options.dropout},
          {"loss weight",
           {weights.duration, weights.acoustic_mel, weights.pitch, weights.voicing, weights.adversarial,
            weights.feature_matching, weights.vocoder_mel, given(weights.spectral)}},
          {"learning rate",
           {given(options.acoustic_rate), given(options.vocoder_rate), given(options.joint_rate),
            options.discriminator_rate, options.decay}},
          {"optimiser setting", {options.beta1, options.beta2, options.weight_decay, options.acoustic_clip}},
          {"variance-weight", weights.variance > 0 ? Json(weights.variance) : Json()}};
}

}  // namespace

int joint_train(JointOptions options, const std::string& report_path) {
  const Team team(options.loop.device);
  std::vector<double> schedule = schedule_of(options, team);
  options.loop.epochs = static_cast<int>(schedule.size());
  prepare_to_train(options.loop, team);
  const Corpus corpus(options.loop.corpus);
  if (!corpus.songs().empty() && corpus.songs()[0].events)
    throw Error("{}: is a detector's training set, with no phonemes or audio", options.loop.corpus);
  if (!corpus.has_phones()) {
    if (options.freeze == "vocoder")
      throw UsageError("{} has audio alone, which trains only the vocoder", options.loop.corpus);
    if (team.leads()) report("the corpus has audio alone, so only the vocoder trains, with p = 0");
    options.freeze = "acoustic";
    std::ranges::fill(schedule, 0);
  }
  if (options.segment_frames * corpus.recipe().hop <=
      std::max(corpus.recipe().fft, corpus.recipe().rate / 20)) {
    throw UsageError("--segment-frames {} is too short for the losses' windows", options.segment_frames);
  }
  Networks networks = make_networks(options, corpus);
  if (networks.is_visinger()) {
    if (options.schedule.shapes_p() || !options.schedule_file.empty() || options.freeze != "none")
      throw UsageError(
          "VISinger trains end to end on labelled songs: it has no schedule, and nothing can be frozen");
    std::ranges::fill(schedule, 1);
  }
  const std::unique_ptr<Task> task = make_joint_task(options, schedule, std::move(networks), corpus, team);
  return train(*task, team, options.loop, settings_of(options, schedule, corpus, *task), report_path);
}

}  // namespace kobushi
