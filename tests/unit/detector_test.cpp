#include "detector/loss.h"
#include "detector/scorer.h"
#include "network_support.h"

namespace kobushi {
namespace {

Recipe paper_recipe() {
  return {.rate = 44100, .window = 2048, .hop = 441, .bands = 64, .fmin = 0, .fmax = 22050};
}

TEST(Crnn, MatchesPyTorch) {
  const torch::NoGradGuard no_grad;
  const Json pytorch = parse_json(bytes_in(test_data("pytorch_crnn.json")));
  for (const bool pitch : {false, true}) {
    const auto network = make_detector({{"architecture", "crnn"}, {"pitch", pitch}}, paper_recipe(), 9);
    int64_t weights = 0;
    for (const auto& item : network->named_parameters()) {
      item.value().copy_(patterned(item.key(), item.value().sizes()) /
                         (item.key().find("bias") == std::string::npos ? 1 : 10));
      weights += item.value().numel();
    }
    EXPECT_EQ(weights, pitch ? 330'697 + 128 * 9 : 330'697);
    const Tensor logits = network->forward(8 * patterned("mel", {2, 20, 64}) - 5,
                                           (1000 * patterned("f0", {2, 20}) + 300).relu());
    EXPECT_LT(largest_difference(logits, pytorch[pitch ? "pitch" : "plain"]), 1e-4);
  }
}

TEST(DetectionLoss, FollowsTheFormulas) {
  const Tensor logits = torch::tensor({-3.F, 0.5F, 2.F, -1.F});
  const Tensor targets = torch::tensor({0.F, 0.F, 1.F, 1.F});
  const Tensor right = torch::where(targets > 0, logits.sigmoid(), 1 - logits.sigmoid());
  const Tensor focal = -(1 - right).square() * right.log();
  EXPECT_LT(largest_difference(detection_loss(logits, targets, {}), -right.log()), 1e-6);
  EXPECT_LT(largest_difference(detection_loss(logits, targets, {.loss = "focal"}), 0.2 * focal), 1e-6);
  EXPECT_LT(largest_difference(detection_loss(logits, targets, {.loss = "focal-balanced"}),
                               torch::where(targets > 0, 0.2, 0.8) * focal),
            1e-6);
}

// Its score is the mean of its whole window, the worst case for seams.
struct WindowMean : DetectorNetwork {
  WindowMean() { register_parameter("unused", torch::zeros({1})); }
  Tensor forward(const Tensor& /*mel*/, const Tensor& f0) override {
    return f0.mean().expand({1, f0.size(1), 1});
  }
};

std::vector<float> scores_of(int frames, float level) {
  WindowMean network;
  std::vector<float> scores;
  Scorer scorer(network, paper_recipe(), 2,
                [&](std::span<const float> part) { scores.insert(scores.end(), part.begin(), part.end()); });
  for (int t = 0; t < frames; ++t)
    scorer.push(std::vector<float>(64, level), std::vector{static_cast<float>(t) / 1000 - 1});
  scorer.finish();
  return scores;
}

TEST(Scorer, ScoresEveryFrameOnceWithoutSeams) {
  for (const int frames : {1, 150, 1000, 1001, 1800, 1801, 3456}) {
    const std::vector<float> scores = scores_of(frames, -2);
    ASSERT_EQ(scores.size(), frames);
    for (int t = 1; t < frames; ++t) ASSERT_NEAR(scores[t], scores[t - 1], 0.002) << t << " of " << frames;
    EXPECT_GT(scores[0], 0.2);
  }
}

TEST(Scorer, SilenceScoresZero) { EXPECT_EQ(std::ranges::max(scores_of(300, paper_recipe().silence())), 0); }

}  // namespace
}  // namespace kobushi
