#include "metrics/dtw.h"
#include "metrics/opinion.h"
#include "metrics/synthesis.h"
#include "metrics/tables.h"
#include "support.h"

namespace kobushi {
namespace {

SingingFrames tone_at(double hz, double seconds = 1, float gain = 1) {
  std::vector<float> samples = sung_tone(seconds, kMetricRate, [&](double) { return hz; });
  const std::vector<float> noise = pattern("noise", std::ssize(samples));
  for (size_t i = 0; i < samples.size(); ++i) samples[i] = gain * (samples[i] + noise[i] / 100);
  return singing_frames(samples);
}

TEST(SynthesisScores, IgnoreLevelAndMeasurePitch) {
  const SynthesisScores quieter = score_synthesis(tone_at(220), tone_at(220, 1, 0.25), Alignment::kStep);
  EXPECT_LT(quieter.mcd_db.value(), 0.01);
  EXPECT_EQ(quieter.semitone_accuracy, 1);
  EXPECT_EQ(quieter.voicing_error, 0);
  const SynthesisScores sharp = score_synthesis(tone_at(220), tone_at(233.08), Alignment::kStep);
  EXPECT_NEAR(sharp.log_f0_rmse.value(), std::numbers::ln2 / 12, 0.003);
  EXPECT_LT(sharp.semitone_accuracy.value(), 0.05);
}

TEST(SynthesisScores, SilenceHasNoPitchErrorToReport) {
  const SynthesisScores scores = score_synthesis(tone_at(220), tone_at(220, 1, 0), Alignment::kDtw);
  EXPECT_FALSE(scores.log_f0_rmse);
  EXPECT_EQ(scores.semitone_accuracy, 0);
  EXPECT_GT(scores.voicing_error.value(), 0.95);
}

TEST(Dtw, FindsAnExactWarpAlsoInACorridor) {
  std::vector<Cepstrum> a, b;
  Random random(3);
  for (Cepstrum frame{}; a.size() < 1500; a.push_back(frame)) {
    for (float& value : frame) value += static_cast<float>(random.between(-1, 1));
    b.insert(b.end(), a.size() < 700 ? 1 + random.below(3) : 1, frame);
  }
  for (const size_t exact_frames : {10000, 100}) {
    const Path path = warping_path(a, b, exact_frames);
    EXPECT_EQ(path.size(), b.size());
    for (const auto& [i, j] : path) ASSERT_EQ(a[i], b[j]);
  }
}

TEST(VarianceRatio, IsAQuarterWhereTheCepstraVaryHalfAsFar) {
  Random random(1);
  SingingFrames reference{.cepstra = std::vector<Cepstrum>(50), .f0 = std::vector<float>(50, 200)};
  SingingFrames smoothed = reference;
  for (size_t t = 0; t < 50; ++t) {
    for (size_t i = 0; i < Cepstrum().size(); ++i) {
      reference.cepstra[t][i] = static_cast<float>(random.between(-1, 1));
      smoothed.cepstra[t][i] = 3 + reference.cepstra[t][i] / 2;
    }
  }
  smoothed.cepstra.emplace_back().fill(100);
  smoothed.f0.push_back(0);
  EXPECT_NEAR(score_synthesis(reference, smoothed, Alignment::kStep).variance_ratio.value_or(0), 0.25, 1e-5);
}

TEST(Opinions, DamagedTablesAreRefusedCleanly) {
  const std::string key = "sample,system\ns1,ours\ns2,theirs\n";
  survives_damage(key, [](const std::string& text) { return Opinions(text); });
  survives_damage("listener,sample,rating\na,s1,3\na,s2,4\nb,s1,5\n", [&](const std::string& text) {
    Opinions opinions(key);
    opinions.add(text);
    return opinion_table(opinions.scores());
  });
}

}  // namespace
}  // namespace kobushi
