#include "joint/task.h"

#include "joint/losses.h"
#include "nn/device.h"
#include "train/optimiser.h"
#include "train/replayer.h"
#include "voice/voice_file.h"

namespace kobushi {
namespace {

constexpr double kDecayPerEpoch = 0.999875;
constexpr size_t kValidationBatch = 8;
constexpr int kFramesPerShape = 256;
constexpr int kPhonesPerShape = 32;

// A network that learns.
struct Learner {
  std::string prefix;
  AdamW optimiser;
  double rate;
};

class JointTask : public Task {
 public:
  JointTask(const JointOptions& options, std::vector<double> schedule, Networks networks,
            const Corpus& corpus, const Team& team)
      : options_(options),
        schedule_(std::move(schedule)),
        team_(team),
        rate_(corpus.recipe().rate),
        networks_(std::move(networks)),
        batches_(corpus, corpus.has_phones() ? networks_.acoustic->repertoire() : repertoire_of(corpus),
                 options.clip_frames, options.segment_frames),
        loss_(networks_, options.weights, corpus.recipe(), team.device()) {
    if (networks_.acoustic) networks_.acoustic->to(team.device());
    networks_.vocoder->to(team.device());
    const AdamOptions vocoder{.beta1 = options.beta1,
                              .beta2 = options.beta2,
                              .epsilon = 1e-9,
                              .weight_decay = options.weight_decay};
    if (options.freeze != "acoustic") {
      const AdamOptions acoustic{
          .epsilon = 1e-6, .weight_decay = options.weight_decay, .clip_norm = options.acoustic_clip};
      generators_.push_back({kAcousticPrefix, AdamW(*networks_.acoustic, acoustic),
                             options.acoustic_rate.value_or(networks_.acoustic_is_new ? 1e-3 : 3e-4)});
    }
    if (options.freeze != "vocoder") {
      const bool learns_fast =
          networks_.vocoder_is_new && networks_.description["vocoder"]["architecture"] == "source-filter";
      generators_.push_back({kVocoderPrefix, AdamW(*networks_.vocoder, vocoder),
                             options.vocoder_rate.value_or(learns_fast ? 2e-3 : 2e-4)});
    }
    if (networks_.discriminator) {
      networks_.discriminator->to(team.device());
      critic_.emplace(kDiscriminatorPrefix, AdamW(*networks_.discriminator, vocoder),
                      options.discriminator_rate);
    }
    replayer_.emplace(team.device(), options.loop.eager);
  }

  std::function<StepResult()> prepare(int64_t step, Random& random) override {
    const double p = schedule_[step / options_.loop.epoch_steps];
    // Every member draws the whole batch and keeps its own part. Both passes share their target, so a segment
    // is changed only when there is no pass on predicted Mel.
    std::vector<Example> examples;
    for (int i = 0; i < options_.loop.batch; ++i)
      examples.push_back(batches_.draw(random, p == 0 ? options_.augment : 0));
    const size_t share = examples.size() / team_.size();
    Batch batch =
        batches_.collate(std::span(examples).subspan(team_.rank() * share, share), options_.segment_frames);
    if (replayer_->records())
      batch.round_up(std::min(options_.clip_frames, kFramesPerShape), kPhonesPerShape);
    return [=, this] { return learn(batch, step, p); };
  }

  // The score is the vocoder's Mel loss from the recording's Mel plus that from the predicted Mel, whatever p
  // is, so that all epochs compare. A vocoder that trains alone is judged alone.
  Validation validate() override {
    const torch::NoGradGuard no_grad;
    if (networks_.acoustic) networks_.acoustic->eval();
    networks_.vocoder->eval();
    const bool vocoder_alone = options_.freeze == "acoustic" && std::ranges::max(schedule_) == 0;
    Validation validation{.rate = rate_};
    const std::span<const Example> all = batches_.validation();
    for (size_t first = 0; first < all.size(); first += kValidationBatch) {
      const auto examples = all.subspan(first, std::min(kValidationBatch, all.size() - first));
      const int64_t longest = std::ranges::max(examples, {}, [](const Example& example) {
                                return example.clip.frames;
                              }).clip.frames;
      Batch batch = batches_.collate(examples, std::max<int64_t>(longest, options_.segment_frames));
      move_to(team_.device(), batch.tensors());
      AcousticPass pass = vocoder_alone ? AcousticPass() : loss_.acoustic_pass(batch);
      NamedTensors audio = {
          {"copied", networks_.vocoder->forward(
                         pass.heard.defined() ? loss_.predicted_segment(batch, pass.heard) : batch.segment)}};
      if (!vocoder_alone)
        audio["sung"] = networks_.vocoder->forward(loss_.predicted_segment(batch, pass.mel));
      for (const auto& [name, samples] : audio) {
        pass.losses[name + "_mel"] = loss_.mel_loss(samples, batch.audio);
        if (first == 0) validation.audio[name] = floats_of(samples[0]);
      }
      for (const auto& [name, loss] : pass.losses)
        validation.figures[name] += loss.sum().item<double>() / static_cast<double>(all.size());
    }

    validation.score =
        validation.figures["copied_mel"] + (vocoder_alone ? 0 : validation.figures["sung_mel"]);
    return validation;
  }

  Json description() const override { return networks_.description; }

  NamedTensors model() const override {
    NamedTensors tensors = weights_of(*networks_.vocoder, kVocoderPrefix);
    if (networks_.acoustic) tensors.merge(weights_of(*networks_.acoustic, kAcousticPrefix));
    return tensors;
  }

  NamedTensors training_state() const override {
    NamedTensors tensors;
    for (const Learner& learner : generators_)
      tensors.merge(learner.optimiser.state("optimiser." + learner.prefix));
    if (critic_) {
      tensors.merge(critic_->optimiser.state("optimiser." + critic_->prefix));
      tensors.merge(weights_of(*networks_.discriminator, kDiscriminatorPrefix));
    }
    return tensors;
  }

 private:
  double rate_at(const Learner& learner, int64_t step, double p) const {
    const double base = p > 0 ? options_.joint_rate.value_or(learner.rate) : learner.rate;
    const int64_t epoch = step / options_.loop.epoch_steps;
    if (options_.decay == "exponential") return base * std::pow(kDecayPerEpoch, epoch);
    return base * cosine_decay(step, std::ssize(schedule_) * options_.loop.epoch_steps);
  }

  // Generators and discriminators learn from one forward pass. That equals updating the generators first, and
  // then the discriminators on the same audio. The gradients are the generators', and then the critic's if it
  // ran.
  Gradients passes(const Batch& batch, const PredictedShare& p) {
    if (networks_.acoustic) networks_.acoustic->train(options_.freeze != "acoustic");
    networks_.vocoder->train(options_.freeze != "vocoder");
    if (networks_.discriminator) networks_.discriminator->power_iterate();
    Objective objective;
    {
      const Autocast autocast(team_.device(), trains_in_bf16(options_.loop, team_));
      objective = loss_(batch, p, options_.freeze);
    }
    std::vector<Tensor> parameters;
    for (const Learner& learner : generators_)
      std::ranges::copy(learner.optimiser.parameters(), std::back_inserter(parameters));
    const bool criticised = objective.discriminator.defined();
    Gradients gradients{.losses = objective.terms,
                        .values = gradients_of(objective.generator.mean(), parameters, criticised)};
    gradients.losses.insert({{"total", objective.generator}, {"p", p.value}});
    if (critic_ && criticised) {
      std::ranges::move(gradients_of(objective.discriminator.mean(), critic_->optimiser.parameters()),
                        std::back_inserter(gradients.values));
    }
    return gradients;
  }

  StepResult learn(Batch batch, int64_t step, double p) {
    PredictedShare share(p);
    std::vector<Tensor*> inputs = batch.tensors();
    inputs.push_back(&share.value);
    Gradients gradients =
        replayer_->run(int{share.any} + int{share.all}, inputs, [&] { return passes(batch, share); });
    team_.average(gradients.values);
    std::vector<Tensor> norms;
    auto next = gradients.values.begin();
    const auto update = [&](Learner& learner) {
      const auto first = std::exchange(next, next + std::ssize(learner.optimiser.parameters()));
      norms.push_back(learner.optimiser.step({first, next}, rate_at(learner, step, p)));
    };
    std::ranges::for_each(generators_, update);
    if (critic_ && next != gradients.values.end()) update(*critic_);
    gradients.losses["weight_gradient"] = torch::stack(norms).sum();
    return {.utterances = batch.keys, .losses = std::move(gradients.losses)};
  }

  const JointOptions& options_;
  std::vector<double> schedule_;
  const Team& team_;
  int rate_;
  Networks networks_;
  Batches batches_;
  JointLoss loss_;
  std::vector<Learner> generators_;
  std::optional<Learner> critic_;
  std::optional<Replayer> replayer_;
};

}  // namespace

std::unique_ptr<Task> make_joint_task(const JointOptions& options, std::vector<double> schedule,
                                      Networks networks, const Corpus& corpus, const Team& team) {
  return std::make_unique<JointTask>(options, std::move(schedule), std::move(networks), corpus, team);
}

}  // namespace kobushi
