#include <torch/optim/adamw.h>

#include "acoustic/visinger.h"
#include "joint/losses.h"
#include "joint/spectral_losses.h"
#include "network_support.h"
#include "train/optimiser.h"

namespace kobushi {
namespace {

class Joint : public testing::TestWithParam<const char*> {
 protected:
  static JointOptions options() {
    return {.acoustic = "transformer-tiny", .vocoder = GetParam(), .discriminator = "tiny", .dropout = 0};
  }

  Batch batch() const {
    Random random(1);
    return batches.collate(std::array{batches.draw(random, 0), batches.draw(random, 0)}, 16);
  }

  Corpus corpus{test_data("version1/corpus")};
  Networks networks = make_networks(options(), corpus);
  Batches batches{corpus, networks.acoustic->repertoire(), 32, 16};
  JointLoss loss{networks, {.spectral = 0}, corpus.recipe(), torch::kCPU};
};

TEST_P(Joint, TheMixedLossIsTheWeightedSumOfBothPasses) {
  fill_with_patterns(*networks.vocoder);  // new networks barely react to their input
  fill_with_patterns(*networks.discriminator);
  networks.discriminator->power_iterate();
  const Objective on_true = loss(batch(), PredictedShare(0));
  const Objective on_predicted = loss(batch(), PredictedShare(1));
  const Objective mixed = loss(batch(), PredictedShare(0.3));
  for (const char* name : {"adversarial", "feature_matching", "vocoder_mel", "discriminator"}) {
    EXPECT_FALSE(on_true.terms.at(name).equal(on_predicted.terms.at(name))) << name;
    EXPECT_LT(largest_difference(mixed.terms.at(name),
                                 0.3 * on_predicted.terms.at(name) + 0.7 * on_true.terms.at(name)),
              1e-5)
        << name;
  }
  const NamedTensors& terms = mixed.terms;
  const Tensor paper = terms.at("duration") + terms.at("acoustic_mel") + terms.at("adversarial") +
                       2 * terms.at("feature_matching") + 45 * terms.at("vocoder_mel");
  EXPECT_LT(largest_difference(mixed.generator, paper + 0.2 * (terms.at("pitch") + terms.at("voicing"))),
            1e-3);
  EXPECT_TRUE(mixed.discriminator.equal(terms.at("discriminator")));
}

TEST_P(Joint, TheVocodersLossMovesTheAcousticModelExactlyWhenPIsAboveZero) {
  for (const double p : {0.0, 0.01, 1.0}) {
    for (const char* name : {"adversarial", "feature_matching", "vocoder_mel"}) {
      const std::vector<Tensor> gradients = gradients_of(
          loss(batch(), PredictedShare(p)).terms.at(name).mean(), networks.acoustic->parameters());
      EXPECT_EQ(
          std::ranges::any_of(gradients, [](const Tensor& gradient) { return gradient.any().item<bool>(); }),
          p > 0)
          << name << p;
    }
  }
}

TEST_P(Joint, AtPOneTheRecordingsMelNeverReachesTheVocoder) {
  const Batch poisoned = batch();
  poisoned.segment.mel.fill_(NAN);
  EXPECT_TRUE(loss(poisoned, PredictedShare(1)).generator.isfinite().all().item<bool>());
  EXPECT_FALSE(loss(poisoned, PredictedShare(0.99)).generator.isfinite().any().item<bool>());
}

TEST_P(Joint, PaddingToTheShapesOfAGraphChangesNoLoss) {
  Batch padded = batch();
  padded.round_up(50, 32);
  EXPECT_EQ(padded.mel.size(1), 50);
  EXPECT_EQ(padded.input.sung.size(1), 32);
  const NamedTensors terms = loss(padded, PredictedShare(0.5)).terms;
  for (const auto& [name, term] : loss(batch(), PredictedShare(0.5)).terms)
    EXPECT_LT(largest_difference(terms.at(name), term), 1e-4) << name;
}

// A CUDA graph keeps the tensors that it was recorded with, and only their values change.
TEST_P(Joint, ABatchsTensorsAndPHoldAllThatChangesFromStepToStep) {
  Random random(3);
  Batch kept = batch();
  Batch next = batches.collate(std::array{batches.draw(random, 0), batches.draw(random, 0)}, 16);
  for (Batch* each : {&kept, &next}) each->round_up(32, 32);
  for (size_t i = 0; i < kept.tensors().size(); ++i) kept.tensors()[i]->copy_(*next.tensors()[i]);
  const PredictedShare p(0.9);
  p.value.fill_(0.2);
  EXPECT_TRUE(loss(kept, p).generator.equal(loss(next, PredictedShare(0.2)).generator));
}

TEST_P(Joint, AcousticLossesMatchLibTorchsOwn) {
  namespace functional = torch::nn::functional;
  const Batch clips = batch();
  AcousticModel& model = *networks.acoustic;
  const Tensor encoded = model.encode(clips.input.score);
  const Tensor expanded = model.expand(encoded, clips.input.frames);
  const MelOutput mel = model.decode(expanded, clips.input.frames, clips.f0);
  const PitchOutput pitch = model.predict_pitch(expanded, clips.input.frames);
  const auto l1 = [&](const Tensor& predicted) {
    return functional::l1_loss(predicted / model.mel_deviation(), clips.mel / model.mel_deviation());
  };
  const NamedTensors terms = loss.acoustic_pass(clips).losses;
  const Tensor voiced = clips.f0 > 0;
  const NamedTensors expected = {
      {"acoustic_mel", l1(mel.mel) + l1(mel.before_postnet)},
      {"duration", functional::mse_loss(model.log_durations(encoded, clips.input.score),
                                        (clips.input.durations + 1).log())},
      {"voicing", functional::binary_cross_entropy_with_logits(pitch.voicing, voiced.to(torch::kFloat))}};
  for (const auto& [name, value] : expected)
    EXPECT_LT(largest_difference(terms.at(name).mean(), value), 1e-5) << name;
  EXPECT_LT(largest_difference(terms.at("pitch")[0],
                               functional::l1_loss(pitch.pitch[0].masked_select(voiced[0]),
                                                   pitch_of(clips.f0[0].masked_select(voiced[0])))),
            1e-5);
}

TEST_P(Joint, ASegmentsAudioLinesUpWithItsMelAlsoWhenPlayedFaster) {
  Random random(2);
  for (const double augment : {0, 1}) {
    const Batch one = batches.collate(std::array{batches.draw(random, augment)}, 16);
    EXPECT_LT(largest_difference(LogMel(corpus.recipe(), torch::kCPU)(one.audio).narrow(1, 3, 10),
                                 one.segment.mel.narrow(1, 3, 10)),
              0.01);
  }
}

INSTANTIATE_TEST_SUITE_P(Vocoders, Joint, testing::Values("source-filter-tiny", "hifigan-tiny"));

TEST(VarianceLoss, IsTheSquaredLogRatioOverVoicedFrames) {
  torch::manual_seed(1);
  const Tensor target = 30 * torch::randn({2, 40, 96});
  const Tensor f0 = torch::full({2, 40}, 200.F);
  const Tensor smoothed = target / 2 + torch::randn({96});
  f0.slice(1, 30).zero_();
  smoothed.slice(1, 30).fill_(1e3);
  EXPECT_LT(
      largest_difference(variance_loss(smoothed, target, f0), torch::full({2}, std::pow(std::log(4), 2))),
      1e-3);
}

TEST(VISinger, TheFlowCarriesThePosteriorToThePriorAndBack) {
  const torch::NoGradGuard no_grad;
  const Corpus corpus(test_data("version1/corpus"));
  const Networks networks = make_networks(
      {.acoustic = "visinger-tiny", .vocoder = "hifigan-tiny", .discriminator = "none"}, corpus);
  auto& model = dynamic_cast<VISinger&>(*networks.acoustic);
  for (const auto& item : model.named_parameters()) {
    if (item.key().starts_with("couplings")) item.value().normal_(0, 0.3);
  }
  const Tensor latent = torch::randn({2, 20, 8});
  const Tensor mask = torch::ones({2, 20, 1});
  const Tensor carried = model.flow(latent, mask, false);
  EXPECT_GT(largest_difference(carried, latent), 0.1);
  EXPECT_LT(largest_difference(model.flow(carried, mask, true), latent), 1e-4);
}

TEST(VISinger, TheDivergenceAveragesToThatOfTwoGaussians) {
  const torch::NoGradGuard no_grad;
  const Corpus corpus(test_data("version1/corpus"));
  const Networks networks = make_networks(
      {.acoustic = "visinger-tiny", .vocoder = "hifigan-tiny", .discriminator = "none"}, corpus);
  const NamedTensors weights = weights_of(*networks.acoustic, "");
  // The posterior is N(1, e^-1) and the prior N(-1, e^0.5) in each of 8 channels; a new flow changes nothing.
  for (const auto& [layer, mean, log_scale] :
       {std::tuple("posterior.output.", 1, -1.0), {"decoder_output.", -1, 0.5}}) {
    weights.at(layer + std::string("weight")).zero_();
    weights.at(layer + std::string("bias")).fill_(mean).slice(0, 8).fill_(log_scale);
  }
  const Batches batches(corpus, networks.acoustic->repertoire(), 32, 16);
  Random random(1);
  const Batch batch = batches.collate(std::vector(64, batches.draw(random, 0)), 16);
  const Tensor divergence =
      JointLoss(networks, {}, corpus.recipe(), torch::kCPU).acoustic_pass(batch).losses["divergence"];
  EXPECT_NEAR(divergence.mean().item<double>(), 8 * (1.5 + (std::exp(-2) + 4) / (2 * std::exp(1)) - 0.5),
              0.1);
}

TEST(AdamW, MatchesLibTorchsWithClipping) {
  const auto layer = [] {
    torch::manual_seed(1);
    return torch::nn::Linear(torch::nn::LinearOptions(5, 3).bias(false));
  };
  torch::nn::Linear ours = layer();
  torch::nn::Linear theirs = layer();
  AdamW fused(*ours, {.beta1 = 0.8, .beta2 = 0.99, .weight_decay = 0.1, .clip_norm = 1});
  torch::optim::AdamW stock(theirs->parameters(),
                            torch::optim::AdamWOptions(0.01).betas({0.8, 0.99}).weight_decay(0.1));
  for (int step = 0; step < 10; ++step) {
    const Tensor x = torch::randn({4, 5}) * (step % 3) + 0.1;
    fused.step(gradients_of(ours(x).square().mean(), fused.parameters()), 0.01);
    stock.zero_grad();
    theirs(x).square().mean().backward();
    theirs->weight.mutable_grad() /= theirs->weight.grad().norm().clamp_min(1);
    stock.step();
  }
  EXPECT_LT(largest_difference(ours->weight, theirs->weight), 1e-6);
}

}  // namespace
}  // namespace kobushi
