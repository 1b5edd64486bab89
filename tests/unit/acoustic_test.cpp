#include "acoustic/model.h"
#include "network_support.h"

namespace kobushi {
namespace {

Phrase phrase_of(const std::vector<int64_t>& bounds) {
  Phrase phrase{.bounds = bounds};
  for (int i = 0; i + 1 < std::ssize(bounds); ++i) {
    phrase.phones.push_back({.symbol = i % 2 == 0 ? "k" : "a",
                             .note = i / 2,
                             .pitch = 55.0 + (i & ~1),
                             .note_seconds = 0.3,
                             .leads = i % 2 == 0});
  }
  return phrase;
}

// Log durations, pitch and Mel for whole phrases.
std::vector<Tensor> outputs(AcousticModel& model, const std::vector<const Phrase*>& phrases,
                            int64_t singer = 0) {
  std::vector<Excerpt> excerpts;
  excerpts.reserve(phrases.size());
  for (const Phrase* phrase : phrases)
    excerpts.push_back({.phrase = phrase, .frames = phrase->frames(), .singer = singer});
  const AcousticInput input = acoustic_input(excerpts, model.repertoire(), torch::kCPU);
  const Tensor encoded = model.encode(input.score);
  const Tensor expanded = model.expand(encoded, input.frames);
  return {model.log_durations(encoded, input.score), model.predict_pitch(expanded, input.frames).pitch,
          model.decode(expanded, input.frames, hz_of(input.frames.melody)).mel};
}

class Architecture : public testing::TestWithParam<const char*> {
 protected:
  static AcousticModel model() {
    Json config = acoustic_preset(GetParam());
    config["repertoire"] =
        Repertoire{.phonemes = {"a", "k"}, .singers = {"one", "two"}, .lowest = 50, .highest = 70};
    return {config, Recipe()};
  }
};

TEST_P(Architecture, PaddingNeverChangesAResult) {
  AcousticModel network = model();
  const Phrase brief = phrase_of({0, 4, 20});
  const Phrase lengthy = phrase_of({0, 5, 30, 34, 60, 66, 90});
  for (const bool training : {true, false}) {
    network.train(training);
    const std::vector<Tensor> alone = outputs(network, {&brief});
    const std::vector<Tensor> together = outputs(network, {&brief, &lengthy});
    for (size_t i = 0; i < alone.size(); ++i)
      EXPECT_LT(largest_difference(alone[i][0], together[i][0].narrow(0, 0, alone[i].size(1))), 1e-4);
  }
}

TEST_P(Architecture, TrueDurationsDoNotReachTheDurationPredictor) {
  AcousticModel network = model();
  const Phrase quick = phrase_of({0, 2, 20});
  const Phrase slow = phrase_of({0, 12, 50});
  EXPECT_TRUE(outputs(network, {&quick})[0].equal(outputs(network, {&slow})[0]));
  EXPECT_FALSE(outputs(network, {&quick})[2].equal(outputs(network, {&quick}, 1)[2]));
}

INSTANTIATE_TEST_SUITE_P(Acoustic, Architecture,
                         testing::Values("conv", "bilstm-tiny", "bilstm-small", "transformer-small"));

TEST(BiLstm, MatchesTheBidirectionalLstmOfLibTorch) {
  const torch::NoGradGuard no_grad;
  const auto ours = bilstm_stack(3, 8, 2, 0);
  torch::nn::LSTM stock(torch::nn::LSTMOptions(3, 4).num_layers(2).bidirectional(true).batch_first(true));
  for (const auto& [name, tensor] : weights_of(*ours, "")) {
    const std::vector<std::string> parts = split(name, ".");  // direction, layer, weight_ih_l0
    stock
        ->named_parameters()[replace_all(parts[2], "l0", "l" + parts[1]) +
                             (parts[0] == "back" ? "_reverse" : "")]
        .copy_(tensor);
  }
  const Tensor x = patterned("x", {2, 9, 3});
  EXPECT_LT(largest_difference(ours->forward(x, torch::ones({2, 9, 1})), std::get<0>(stock->forward(x))),
            1e-6);
}

}  // namespace
}  // namespace kobushi
