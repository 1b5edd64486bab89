#include <hwy/targets.h>

#include "detector/network.h"
#include "network_support.h"
#include "nn/conv.h"
#include "nn/layers.h"
#include "vocoder/vocoder.h"

namespace kobushi {
namespace {

double snr_db(const Tensor& wanted, const Tensor& got) {
  return 20 * ((wanted - wanted.mean()).norm() / (wanted - got).norm()).log10().item<double>();
}

// Runs on this CPU's best instruction set, and on those of older ones.
class Folding : public testing::TestWithParam<int64_t> {
 protected:
  Folding() {
    hwy::DisableTargets(GetParam());
    torch::manual_seed(1);
  }
  ~Folding() override { hwy::DisableTargets(0); }

  torch::NoGradGuard no_grad;
};

TEST_P(Folding, AnyConvolutionMatchesLibTorchs) {
  Random random(1);
  for (int trial = 0; trial < 150; ++trial) {
    ConvShape shape{.inputs = 1 + random.below(70), .outputs = 1 + random.below(70), .slope = 0.1};
    shape.transposed = trial % 3 == 0;
    shape.pads_less = random.chance(0.5);
    shape.stride = shape.transposed ? 2 + random.below(7) : 1;
    shape.dilation = shape.transposed ? 1 : 1 + random.below(12);
    shape.kernel =
        shape.transposed ? shape.stride + random.below(2 * shape.stride + 1) : 1 + 2 * random.below(14);
    NormedConv conv(shape);
    const Tensor x = torch::randn({2, shape.inputs, 1 + random.below(trial % 2 == 0 ? 20 : 900)});
    const Tensor residual = shape.transposed ? Tensor() : torch::randn({2, shape.outputs, x.size(2)});
    const Tensor wanted = conv.forward(x, residual);
    ASSERT_EQ(wanted.size(2), x.size(2) * shape.stride);
    conv.fold(torch::kFloat);
    ASSERT_LT(largest_difference(conv.forward(x, residual), wanted), 1e-5) << trial;
    conv.fold(torch::kBFloat16);
    ASSERT_LT(largest_difference(conv.forward(x, residual), wanted), 0.03) << trial;
  }
}

TEST_P(Folding, AnyDenseLayerOrTimeConvolutionMatchesLibTorchs) {
  Random random(2);
  for (int trial = 0; trial < 50; ++trial) {
    const Tensor x = torch::randn({2, 1 + random.below(200), 1 + random.below(100)});
    const int64_t outputs = 1 + random.below(100);
    const auto check = [&](auto layer) {
      const Tensor wanted = layer.forward(x);
      layer.fold(torch::kFloat);
      EXPECT_LT(largest_difference(layer.forward(x), wanted), 1e-5) << trial;
    };
    check(Linear(x.size(2), outputs));
    check(TimeConv(x.size(2), outputs, 5));
  }
}

TEST_P(Folding, HifiGanKeepsItsSound) {
  const auto vocoder = make_vocoder(vocoder_preset("hifigan-v2", Recipe()), Recipe());
  fill_with_patterns(*vocoder);
  const VocoderInput input{.mel = 4 * patterned("mel", {1, 20, 80})};
  const Tensor wanted = vocoder->forward(input);
  fold(*vocoder, "fp32", 2);
  EXPECT_GT(snr_db(wanted, vocoder->forward(input)), 100);
  fold(*vocoder, "bf16", 2);
  const double rounded = snr_db(wanted, vocoder->forward(input));
  EXPECT_GT(rounded, 35);
  EXPECT_EQ(rounded < 100, cpu_multiplies_bf16());
}

TEST_P(Folding, TheCrnnKeepsItsScores) {
  for (const bool pitch : {false, true}) {
    const auto network = make_detector({{"architecture", "crnn"}, {"pitch", pitch}}, {.bands = 64}, 9);
    for (const auto& [name, tensor] : weights_of(*network, "")) {
      if (name.ends_with("running_var")) tensor.uniform_(0.1, 0.5);
      if (name.starts_with("norms") && (name.ends_with("weight") || name.ends_with("mean"))) tensor.normal_();
    }
    network->eval();
    std::vector<std::array<Tensor, 3>> cases;
    for (const int64_t frames : {1, 6, 7, 211}) {
      const Tensor mel = 3 * torch::randn({2, frames, 64}) - 5;
      const Tensor f0 = 500 * torch::rand({2, frames});
      cases.push_back({mel, f0, network->forward(mel, f0)});
    }
    fold(*network, "fp32", 1);
    for (const auto& [mel, f0, wanted] : cases)
      EXPECT_LT(largest_difference(network->forward(mel, f0), wanted), 1e-4);
  }
}

INSTANTIATE_TEST_SUITE_P(InstructionSets, Folding,
                         testing::Values(0, HWY_AVX3 - 1, HWY_AVX2 - 1, 2 * HWY_AVX2 - 1));

}  // namespace
}  // namespace kobushi
