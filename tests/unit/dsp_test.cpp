#include "dsp/analysis.h"
#include "dsp/room.h"
#include "support.h"

namespace kobushi {
namespace {

std::vector<float> track_of(const std::string& name, std::span<const float> samples,
                            const Recipe& recipe = {}) {
  return analyse(voice_header("", recipe, {name}), samples).body.tracks[0];
}

TEST(Mel, MatchesLibrosa) {
  std::vector<float> audio = pattern("audio", 2500);
  for (int i = 0; i < 2500; ++i)
    audio[i] = static_cast<float>(std::sin(2 * std::numbers::pi * 220 * i / 24000) / 2 + audio[i] / 20);
  const Json librosa = parse_json(bytes_in(test_data("librosa_mel.json")));
  const Recipe other{.rate = 16000,
                     .fft = 512,
                     .window = 512,
                     .hop = 256,
                     .padding = "hop",
                     .bands = 20,
                     .fmin = 0,
                     .fmax = 8000,
                     .scale = "htk",
                     .norm = "none",
                     .power = 2,
                     .log = "10",
                     .floor = 1e-10};
  EXPECT_LT(largest_difference(track_of("mel", audio), librosa["voice"].get<std::vector<float>>()), 1e-4);
  EXPECT_LT(largest_difference(track_of("mel", audio, other), librosa["other"].get<std::vector<float>>()),
            1e-4);
}

TEST(Mel, AudioShorterThanTheWindowGivesItsFrames) {
  for (const int samples : {1, 2, 299, 300, 1100})
    EXPECT_EQ(track_of("mel", pattern("x", samples)).size(), 80 * (1 + samples / 300));
}

TEST(Analysis, DoesNotDependOnChunksOrThreads) {
  const std::vector<float> audio = sung_tone(14, 24000, [](double t) { return 200 + 100 * std::sin(t); });
  const Header header = voice_header("", Recipe(), {"mel", "f0", "voicing"});
  Chunk pieces(header);
  Analysis analysis(header, 3, [&](const Chunk& chunk) { pieces.append(chunk); });
  Random random(1);
  for (std::span<const float> rest = audio; !rest.empty();) {
    const size_t count = std::min<size_t>(rest.size(), random.below(9000));
    analysis.push(rest.first(count));
    rest = rest.subspan(count);
  }
  EXPECT_EQ(analysis.finish(), 14 * kTicksPerSecond);
  EXPECT_EQ(pieces.frames, 14 * 80 + 1);
  EXPECT_EQ(pieces.tracks, analyse(header, audio).body.tracks);
}

TEST(Pitch, FollowsWideVibratoOverTheWholeRange) {
  for (const Recipe& recipe : {Recipe(), Recipe{.rate = 44100, .hop = 441}}) {
    for (const double centre : {53, 82, 147, 330, 660, 1046, 1320}) {
      const auto curve = [&](double t) {
        return centre * std::exp2(std::sin(2 * std::numbers::pi * 5.5 * t) / 12);
      };
      const std::vector<float> f0 = track_of("f0", sung_tone(1, recipe.rate, curve), recipe);
      for (int t = 5; t < std::ssize(f0) - 5; ++t) {
        ASSERT_NEAR(hz_to_pitch(f0[t]), hz_to_pitch(curve(recipe.frame_seconds(t))), 0.25)
            << centre << " Hz, frame " << t;
      }
    }
  }
}

TEST(Pitch, IsNotFooledByAStrongSecondHarmonic) {
  std::vector<float> audio = sung_tone(1, 24000, [](double) { return 150; });
  for (int i = 0; i < 24000; ++i)
    audio[i] = audio[i] / 4 + static_cast<float>(0.3 * std::sin(2 * std::numbers::pi * 300 * i / 24000));
  EXPECT_NEAR(track_of("f0", audio)[40], 150, 1);
}

TEST(Pitch, FindsNothingInSilenceNoiseOrHum) {
  std::vector<float> audio(24000, 0.1F);
  Random random(2);
  for (int i = 0; i < 24000; ++i) audio.push_back(static_cast<float>(0.1 + random.between(-0.2, 0.2)));
  for (const float sample : sung_tone(1, 24000, [](double) { return 60; }))
    audio.push_back(0.1F + sample / 50);
  for (const float sample : sung_tone(1, 24000, [](double) { return 220; })) audio.push_back(0.1F + sample);
  const std::vector<float> f0 = track_of("f0", audio);
  EXPECT_EQ(std::ranges::max(std::span(f0).first(237)), 0);
  EXPECT_NEAR(f0[280], 220, 0.5);
}

TEST(Room, MovesNothingInTime) {
  for (int seed = 0; seed < 8; ++seed) {
    std::vector<float> samples(100'000);
    samples[70'000] = 1;
    Random random(seed);
    rerecord(samples, 24000, random);
    ASSERT_EQ(samples.size(), 100'000);
    EXPECT_EQ(std::ranges::max_element(samples) - samples.begin(), 70'000);
  }
}

}  // namespace
}  // namespace kobushi
