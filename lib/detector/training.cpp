#include "detector/training.h"

#include <algorithm>
#include <set>

#include "base/text.h"
#include "detector/detector.h"
#include "detector/loss.h"
#include "detector/scorer.h"
#include "detector/split.h"
#include "nn/device.h"
#include "train/loop.h"
#include "train/optimiser.h"
#include "train/replayer.h"

namespace kobushi {
namespace {

struct Clips {
  std::vector<std::string> keys;
  Tensor mel, f0, targets;
};

class DetectorTask : public Task {
 public:
  DetectorTask(const DetectorTraining& options, const Corpus& corpus, const Team& team)
      : options_(options),
        team_(team),
        recipe_(corpus.recipe()),
        split_(split_of(corpus, options)),
        decisions_(classes_of(split_, options)),
        config_(options.network == "crnn" ? Json{{"architecture", "crnn"}, {"pitch", options.pitch}}
                                          : Json{{"architecture", options.network}}),
        network_(on_device(make_detector(config_, recipe_, std::ssize(decisions_)))),
        optimiser_(*network_, {.weight_decay = options.weight_decay}),
        replayer_(team.device(), options.loop.eager) {
    for (const Song* song : split_.training)
      frames_through_.push_back(song->frames() + (frames_through_.empty() ? 0 : frames_through_.back()));
  }

  std::function<StepResult()> prepare(int64_t step, Random& random) override {
    const int64_t frames = std::llround(options_.clip_seconds * recipe_.frame_rate());
    const int share = options_.loop.batch / team_.size();
    std::vector<std::string> keys;
    std::vector<Tensor> mels, f0s, targets;
    for (int i = 0; i < options_.loop.batch; ++i) {
      const Song& song =
          *split_.training[std::ranges::upper_bound(frames_through_, random.below(frames_through_.back())) -
                           frames_through_.begin()];
      const int64_t first = random.below(std::max<int64_t>(0, song.frames() - frames) + 1);
      if (i / share != team_.rank()) continue;
      keys.push_back(song.key);
      mels.push_back(tensor_of(rows_of(song.mel, recipe_.bands, first, frames, recipe_.silence()),
                               {frames, recipe_.bands}));
      f0s.push_back(tensor_of(rows_of(song.f0, 1, first, frames), {frames}));
      targets.push_back(targets_of(song, first, frames));
    }
    const Clips clips{
        .keys = keys, .mel = torch::stack(mels), .f0 = torch::stack(f0s), .targets = torch::stack(targets)};
    return [=, this] { return learn(clips, step); };
  }

  // The score is the loss. Thresholds and minimum lengths are tuned here, so each saved model has its own.
  Validation validate() override {
    network_->eval();
    std::vector<ScoredRecording> scored;
    double loss = 0;
    double frames = 0;
    for (const Song* song : split_.validation) {
      std::vector<float>& scores = scored.emplace_back(ScoredRecording{.truth = *song->events}).scores;
      Scorer scorer(*network_, recipe_, 1, [&](std::span<const float> part) {
        scores.insert(scores.end(), part.begin(), part.end());
      });
      scorer.push(song->mel, song->f0);
      scorer.finish();
      const Tensor logits = tensor_of(scores, {song->frames(), std::ssize(decisions_)}).logit(1e-6);
      loss += known_loss(logits, targets_of(*song, 0, song->frames())).mean(1).sum().item<double>();
      frames += static_cast<double>(song->frames());
    }
    Validation validation{.score = loss / frames};
    const std::vector<double> best_f = tune_decisions(decisions_, scored, recipe_);
    for (size_t i = 0; i < decisions_.size(); ++i) {
      if (!std::isnan(best_f[i]))
        validation.figures["f_" + replace_all(decisions_[i].name, " ", "_")] = best_f[i];
    }
    return validation;
  }

  Json description() const override {
    const Json tracks = takes_f0(config_) ? Json{"mel", "f0"} : Json::array({"mel"});
    return {{"kind", "detector"},
            {"recipe", recipe_},
            {"tracks", tracks},
            {"detector", config_},
            {"classes", decisions_},
            {"licence", options_.loop.licence},
            {"credit", options_.loop.credit}};
  }

  NamedTensors model() const override { return weights_of(*network_, kDetectorPrefix); }
  NamedTensors training_state() const override { return optimiser_.state("optimiser."); }

  Json settings() const {
    std::set<std::string> training, validation;
    for (const Song* song : split_.training) training.insert(song->singer);
    for (const Song* song : split_.validation) validation.insert(song->singer);
    return {{"network", config_},
            {"classes", decisions_},
            {"split", {{"training", training}, {"validation", validation}}},
            {"loss", {options_.loss, options_.focal_alpha, options_.focal_gamma}},
            {"learning rate", {options_.rate, options_.decay, options_.weight_decay}},
            {"clip-seconds", options_.clip_seconds}};
  }

 private:
  Gradients passes(const Clips& clips) {
    network_->train();
    Tensor logits;
    {
      const Autocast autocast(team_.device(), trains_in_bf16(options_.loop, team_));
      logits = network_->forward(clips.mel, clips.f0);
    }
    const Tensor loss = known_loss(logits, clips.targets).mean({1, 2});
    return {.losses = {{"loss", loss}}, .values = gradients_of(loss.mean(), optimiser_.parameters())};
  }

  StepResult learn(Clips clips, int64_t step) {
    Gradients gradients =
        replayer_.run(0, {&clips.mel, &clips.f0, &clips.targets}, [&] { return passes(clips); });
    team_.average(gradients.values);
    team_.average(running_statistics());
    const double decay = options_.decay == "cosine"
                             ? cosine_decay(step, int64_t{options_.loop.epochs} * options_.loop.epoch_steps)
                             : 1;
    gradients.losses["weight_gradient"] = optimiser_.step(gradients.values, options_.rate * decay);
    return {.utterances = clips.keys, .losses = std::move(gradients.losses)};
  }

  std::shared_ptr<DetectorNetwork> on_device(std::shared_ptr<DetectorNetwork> network) const {
    network->to(team_.device());
    return network;
  }

  // Batch norm's, which each member of the team gathers from its own examples.
  std::vector<Tensor> running_statistics() const {
    std::vector<Tensor> buffers = network_->buffers();
    std::erase_if(buffers, [](const Tensor& buffer) { return !buffer.is_floating_point(); });
    return buffers;
  }

  // [frames, classes]: 1 where a frame's centre is in an event, and -1 where it is not known.
  Tensor targets_of(const Song& song, int64_t first, int64_t frames) const {
    Tensor targets = torch::zeros({frames, std::ssize(decisions_)});
    auto cells = targets.accessor<float, 2>();
    const auto index_at = [&](double seconds) {
      return std::clamp<int64_t>(
          std::llround(std::ceil((seconds - recipe_.frame_seconds(first)) * recipe_.frame_rate() - 1e-6)), 0,
          frames);
    };
    for (const Event& event : *song.events) {
      for (int64_t t = index_at(event.onset); t < index_at(event.offset); ++t) {
        for (int64_t kind = 0; kind < std::ssize(decisions_); ++kind) {
          if (event.label == decisions_[kind].name) cells[t][kind] = 1;
          if (event.label == kUnknown && cells[t][kind] == 0) cells[t][kind] = -1;
        }
      }
    }
    return targets;
  }

  Tensor known_loss(const Tensor& logits, const Tensor& targets) const {
    return detection_loss(logits.to(torch::kFloat), targets.relu(), options_) * (targets >= 0);
  }

  const DetectorTraining& options_;
  const Team& team_;
  Recipe recipe_;
  Split split_;
  std::vector<Decision> decisions_;
  Json config_;
  std::shared_ptr<DetectorNetwork> network_;
  AdamW optimiser_;
  Replayer replayer_;
  std::vector<int64_t> frames_through_;  // the running sum over the training songs
};

}  // namespace

int train_detector(const DetectorTraining& options, const std::string& report_path) {
  const Team team(options.loop.device);
  prepare_to_train(options.loop, team);
  const Corpus corpus(options.loop.corpus);
  DetectorTask task(options, corpus, team);
  Json settings = task.settings();
  settings["corpus"] = corpus.fingerprint();
  return train(task, team, options.loop, settings, report_path);
}

}  // namespace kobushi
