#include "joint/losses.h"

#include "acoustic/visinger.h"
#include "joint/spectral_losses.h"

namespace kobushi {
namespace {

Recipe full_band_recipe(Recipe recipe) {
  recipe.fmin = 0;
  recipe.fmax = recipe.rate / 2.0;
  recipe.log = "e";
  recipe.power = 1;
  recipe.floor = 1e-5;
  return recipe;
}

// `values` and `mask` are [batch, positions].
Tensor masked_mean(const Tensor& values, const Tensor& mask) {
  return (values * mask).sum(1) / mask.sum(1).clamp_min(1);
}

Tensor squared_distance(const Tensor& verdict, double target) {
  return (verdict.to(torch::kFloat) - target).square().mean(1);
}

void accumulate(Tensor& sum, const Tensor& term) { sum = sum.defined() ? sum + term : term; }

}  // namespace

Tensor adversarial_loss(const std::vector<FeatureMaps>& fake) {
  Tensor sum;
  for (const FeatureMaps& maps : fake) accumulate(sum, squared_distance(maps.back(), 1));
  return sum;
}

Tensor discriminator_loss(const std::vector<FeatureMaps>& real, const std::vector<FeatureMaps>& fake) {
  Tensor sum;
  for (size_t i = 0; i < real.size(); ++i)
    accumulate(sum, squared_distance(real[i].back(), 1) + squared_distance(fake[i].back(), 0));
  return sum;
}

Tensor feature_matching_loss(const std::vector<FeatureMaps>& real, const std::vector<FeatureMaps>& fake) {
  Tensor sum;
  for (size_t i = 0; i < real.size(); ++i) {
    for (size_t layer = 0; layer < real[i].size(); ++layer) {
      accumulate(sum, (fake[i][layer] - real[i][layer].detach()).abs().mean(1, false, torch::kFloat));
    }
  }
  return sum;
}

JointLoss::JointLoss(Networks networks, const LossWeights& weights, const Recipe& recipe,
                     torch::Device device)
    : networks_(std::move(networks)), recipe_(recipe), full_band_(full_band_recipe(recipe), device) {
  const double spectral = weights.spectral.value_or(
      networks_.description.value("/vocoder/architecture"_json_pointer, "") == "source-filter" ? 45 : 0);
  weights_ = {{"duration", weights.duration},
              {"acoustic_mel", weights.acoustic_mel},
              {"divergence", 1},
              {"phoneme", 1},
              {"pitch", weights.pitch},
              {"voicing", weights.voicing},
              {"adversarial", weights.adversarial},
              {"feature_matching", weights.feature_matching},
              {"vocoder_mel", weights.vocoder_mel},
              {"spectrum", spectral / 2},
              {"envelope", spectral * 2},
              {"variance", weights.variance}};
}

AcousticPass JointLoss::acoustic_pass(const Batch& batch) const {
  AcousticModel& model = *networks_.acoustic;
  const AcousticInput& input = batch.input;
  const Tensor encoded = model.encode(input.score);
  const Tensor expanded = model.expand(encoded, input.frames);
  const PitchOutput pitch = model.predict_pitch(expanded, input.frames);

  const Tensor mask = input.frames.mask.squeeze(2);
  const Tensor voiced = (batch.f0 > 0).to(torch::kFloat);
  AcousticPass pass;
  pass.losses = {
      {"duration", masked_mean((model.log_durations(encoded, input.score) - input.durations.log1p()).square(),
                               input.sung)},
      {"pitch", masked_mean((pitch.pitch - pitch_of(batch.f0)).abs(), voiced)},
      {"voicing",
       masked_mean(torch::softplus(pitch.voicing) - voiced * pitch.voicing, mask)}};  // cross-entropy
  if (auto* visinger = dynamic_cast<VISinger*>(&model)) {
    const VISinger::Posterior heard = visinger->listen(batch.mel, expanded, input.frames, batch.f0);
    const Tensor phonemes = input.score.phonemes.gather(1, input.frames.phone).unsqueeze(2);
    pass.losses["divergence"] = masked_mean(heard.divergence, mask);
    pass.losses["phoneme"] = masked_mean(-heard.phonemes.log_softmax(2).gather(2, phonemes).squeeze(2), mask);
    pass.heard = heard.latent;
    if (!torch::GradMode::is_enabled()) pass.mel = model.decode(expanded, input.frames, batch.f0).mel;
    return pass;
  }
  const MelOutput mel = model.decode(expanded, input.frames, batch.f0);
  for (const Tensor& predicted : {mel.before_postnet, mel.mel}) {
    if (!predicted.defined()) continue;
    accumulate(pass.losses["acoustic_mel"],
               masked_mean(((predicted - batch.mel) / model.mel_deviation()).abs().mean(2), mask));
  }
  pass.mel = mel.mel;
  return pass;
}

VocoderInput JointLoss::predicted_segment(const Batch& batch, const Tensor& mel) const {
  const Tensor frames = batch.segment_frames.unsqueeze(2);
  const Tensor in_clip = frames < batch.input.frames.mask.sum(1, true);
  VocoderInput input = batch.segment;
  const Tensor taken = mel.gather(1, frames.clamp_max(mel.size(1) - 1).expand({-1, -1, mel.size(2)}));
  input.mel = networks_.is_visinger() ? taken * in_clip : torch::where(in_clip, taken, input.mel);
  return input;
}

Tensor JointLoss::mel_loss(const Tensor& audio, const Tensor& target) const {
  return (full_band_(audio) - full_band_(target)).abs().mean({1, 2});
}

NamedTensors JointLoss::vocoder_pass(const VocoderInput& input, const Batch& batch,
                                     const std::vector<FeatureMaps>& real) const {
  const Tensor audio = networks_.vocoder->forward(input);
  NamedTensors terms = {{"vocoder_mel", mel_loss(audio, batch.audio)}};
  if (weights_.at("spectrum") > 0) {
    terms["spectrum"] = spectrum_loss(audio, batch.audio, recipe_);
  }
  if (weights_.at("envelope") > 0 || weights_.at("variance") > 0) {
    const Tensor got = log_envelopes(audio, input.f0, recipe_);
    const Tensor wanted = log_envelopes(batch.audio, input.f0, recipe_);
    terms["envelope"] = envelope_loss(got, wanted);
    if (weights_.at("variance") > 0) terms["variance"] = variance_loss(got, wanted, input.f0);
  }
  if (networks_.discriminator) {
    const std::vector<FeatureMaps> fake = networks_.discriminator->forward(audio);
    terms["adversarial"] = adversarial_loss(fake);
    terms["feature_matching"] = feature_matching_loss(real, fake);
    terms["discriminator"] = discriminator_loss(real, fake);
  }
  return terms;
}

Objective JointLoss::operator()(const Batch& batch, const PredictedShare& p,
                                const std::string& frozen) const {
  Objective objective;
  std::vector<std::pair<Tensor, VocoderInput>> passes;
  if (!p.all && frozen != "vocoder") passes.emplace_back(1 - p.value, batch.segment);
  if (p.any || frozen != "acoustic") {
    const torch::AutoGradMode gradients(frozen != "acoustic" && torch::GradMode::is_enabled());
    AcousticPass acoustic = acoustic_pass(batch);
    if (p.any)
      passes.emplace_back(p.value,
                          predicted_segment(batch, acoustic.heard.defined() ? acoustic.heard : acoustic.mel));
    objective.terms = std::move(acoustic.losses);
  }
  std::vector<FeatureMaps> real;
  if (networks_.discriminator && !passes.empty()) real = networks_.discriminator->forward(batch.audio);
  for (const auto& [share, input] : passes) {
    for (const auto& [name, term] : vocoder_pass(input, batch, real))
      accumulate(objective.terms[name], share * term);
  }
  for (const auto& [name, term] : objective.terms) {
    if (name == "discriminator") {
      objective.discriminator = term;
    } else {
      accumulate(objective.generator, weights_.at(name) * term);
    }
  }
  return objective;
}

}  // namespace kobushi
