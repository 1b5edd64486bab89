#include "joint/losses.h"
#include "network_support.h"
#include "vocoder/excitation.h"

namespace kobushi {
namespace {

Tensor generated(const std::string& preset) {
  const auto vocoder = make_vocoder(vocoder_preset(preset, Recipe()), Recipe());
  fill_with_patterns(*vocoder);
  return vocoder->forward({.mel = 4 * patterned("mel", {2, 8, 80})});
}

TEST(HifiGan, NetworksAndLossesMatchPyTorch) {
  const torch::NoGradGuard no_grad;
  const Json pytorch = parse_json(bytes_in(test_data("pytorch_hifigan.json")));
  const Tensor fake = generated("hifigan-v1");
  EXPECT_LT(largest_difference(fake.flatten().slice(0, 0, {}, 16), pytorch["v1"]), 1e-4);
  EXPECT_LT(largest_difference(generated("hifigan-v2").flatten().slice(0, 0, {}, 16), pytorch["v2"]), 1e-4);

  Discriminator discriminator("full");
  fill_with_patterns(discriminator);
  discriminator.power_iterate();
  const Tensor real = patterned("real", {2, 2400});
  const std::vector<FeatureMaps> wanted = discriminator.forward(real);
  const std::vector<FeatureMaps> got = discriminator.forward(fake);
  std::vector<Tensor> levels;
  for (const FeatureMaps& maps : got) {
    for (const Tensor& map : maps) levels.push_back(map.abs().mean());
  }
  EXPECT_LT(largest_difference(torch::stack(levels), pytorch["map_levels"]), 1e-5);
  EXPECT_LT(largest_difference(adversarial_loss(got).mean(), pytorch["adversarial"]), 1e-4);
  EXPECT_LT(largest_difference(discriminator_loss(wanted, got).mean(), pytorch["discriminator"]), 1e-4);
  EXPECT_LT(largest_difference(feature_matching_loss(wanted, got).mean(), pytorch["feature_matching"]), 1e-4);
  const Networks networks{.vocoder = make_vocoder(vocoder_preset("hifigan-tiny", Recipe()), Recipe())};
  EXPECT_LT(largest_difference(JointLoss(networks, {}, Recipe(), torch::kCPU).mel_loss(fake, real).mean(),
                               pytorch["mel"]),
            1e-4);
}

TEST(HifiGan, V3MatchesPyTorch) {
  const Json pytorch = parse_json(bytes_in(test_data("pytorch_hifigan.json")));
  EXPECT_LT(largest_difference(generated("hifigan-v3").detach().flatten().slice(0, 0, {}, 16), pytorch["v3"]),
            1e-4);
}

TEST(LogMel, MatchesLibrosa) {
  const Tensor tone = (torch::arange(2500, torch::kDouble) * (2 * std::numbers::pi * 220 / 24000)).sin() / 2;
  const Tensor audio = (tone + patterned("audio", {2500}) / 20).unsqueeze(0);
  EXPECT_LT(largest_difference(LogMel(Recipe(), torch::kCPU)(audio),
                               parse_json(bytes_in(test_data("librosa_mel.json")))["voice"]),
            1e-4);
}

TEST(PulseTrain, IsTheSumOfItsHarmonics) {
  const Tensor angle = 2 * std::numbers::pi * (0.25 + torch::arange(1200, torch::kDouble) * 1100 / 24000);
  const Tensor harmonics = (angle.unsqueeze(1) * torch::arange(1, 11)).cos().sum(1) * (2 * 1100.0 / 24000);
  EXPECT_LT(largest_difference(
                pulse_train(torch::full({1, 4}, 1100.F), torch::full({1}, 0.25, torch::kDouble), Recipe()),
                harmonics),
            1e-5);
}

TEST(SourceFilter, GivesTheLevelOfItsMelBeforeAnyTraining) {
  const torch::NoGradGuard no_grad;
  const auto vocoder = make_vocoder(vocoder_preset("source-filter", Recipe()), Recipe());
  for (const float hz : {100.F, 880.F}) {
    const Tensor tone = tensor_of(sung_tone(0.5, 24000, [&](double) { return hz; }), {1, 12000});
    const Tensor f0 = torch::full({1, 41}, hz);
    const Tensor audio =
        vocoder->forward({LogMel(Recipe(), torch::kCPU)(tone), f0, f0, torch::zeros({1}, torch::kDouble),
                          torch::zeros({1}, torch::kLong)});
    EXPECT_NEAR(20 * std::log10((audio.std() / tone.std()).item<double>()), 0, 3) << hz;
  }
}

TEST(Weights, LoadingIsStrict) {
  const std::string path = scratch_path("weights.safetensors");
  save_tensors(path, {}, {{"a.w", torch::ones({2, 3})}, {"b.w", torch::full({1}, NAN)}}, true);
  const ModelFile file = open_model(path);
  const Tensor target = torch::zeros({2, 3});
  load_tensors(file.tensors(), "a.", {{"a.w", target}});
  EXPECT_EQ(target.sum().item<float>(), 6);
  EXPECT_TRUE(fails_with("a.w has the shape [2, 3], not [3, 2]",
                         [&] { load_tensors(file.tensors(), "a.", {{"a.w", target.t()}}); }));
  EXPECT_TRUE(fails_with("a.x is missing",
                         [&] { load_tensors(file.tensors(), "a.", {{"a.w", target}, {"a.x", target}}); }));
  EXPECT_TRUE(fails_with("a.w belongs to no layer", [&] { load_tensors(file.tensors(), "a.", {}); }));
  EXPECT_TRUE(fails_with("NaN", [&] { load_tensors(file.tensors(), "b.", {{"b.w", torch::zeros({1})}}); }));
}

}  // namespace
}  // namespace kobushi
