#include "events/measure.h"
#include "labels/techniques.h"
#include "ornament/improvise.h"
#include "support.h"

namespace kobushi {
namespace {

TEST(Shapes, HaveTheDepthThatWasAskedForAndStayInPlace) {
  for (const auto& [label, depth] :
       {std::pair("scooping", 300.0), {"drop", 400}, {"bend", -150}, {"hiccup", 700}}) {
    std::vector<float> f0(200, 220);
    Event event{0.8, 1.1, label, {{"depth", depth}}};
    draw(event, {.clock = {.hop = 240}, .f0 = f0});
    EXPECT_EQ(f0[74], 220) << label;
    EXPECT_EQ(f0[116], 220) << label;
    measure(event, f0, {.hop = 240});
    EXPECT_NEAR(event.values.at("depth"), depth, 0.06 * std::abs(depth)) << label;
  }
}

TEST(Melody, AVibratoIsOneNoteAndSingingPlainlyRemovesIt) {
  std::vector<float> f0;
  for (int t = 0; t < 240; ++t)
    f0.push_back(t == 0 ? 0
                        : static_cast<float>(pitch_to_hz((t < 120 ? 60 : 64) +
                                                         std::sin(2 * std::numbers::pi * 5.5 * t / 80))));
  const VoiceFrames frames{.f0 = f0};
  const std::vector<SungNote> notes = find_notes(frames);
  ASSERT_EQ(notes.size(), 2);
  EXPECT_EQ(notes[1].first, 120);
  Random random(1);
  sing_plainly(notes, frames, random);
  Event rest{0.2, 1.3, "vibrato", {{"extent", 0}}};
  measure(rest, f0, Recipe());
  EXPECT_LT(rest.values.at("extent"), 30);  // the least that improvised vibrato has
  EXPECT_EQ(f0[0], 0);
}

TEST(Improvise, GivesEveryClassWithThePapersLengthsAndNoClashes) {
  std::vector<SungNote> notes;
  for (int64_t i = 0; i < 3000; ++i) notes.push_back({.first = 160 * i, .end = 160 * i + 156, .pitch = 65});
  Random random(1);
  std::map<std::string, std::vector<double>> lengths;
  std::map<bool, double> ends;
  for (const Event& event : improvise(notes, {}, class_list("paper9"), random)) {
    lengths[event.label].push_back(event.offset - event.onset);
    EXPECT_GE(event.onset + 1e-9, std::exchange(ends[changes_timbre(event)], event.offset));
  }
  EXPECT_EQ(lengths.size(), 9);
  for (const auto& [name, seconds] :
       {std::pair("scooping", 0.23), {"drop", 0.21}, {"bend", 0.19}, {"hiccup", 0.14}, {"vocal fry", 0.17}}) {
    EXPECT_NEAR(median(lengths[name]), seconds, 0.02) << name;
  }
}

}  // namespace
}  // namespace kobushi
