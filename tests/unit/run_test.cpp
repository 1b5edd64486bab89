#include "run/folder.h"
#include "run/log.h"
#include "run/schedule.h"
#include "support.h"

namespace kobushi {
namespace {

TEST(Schedule, StepsByDefaultAtThreeQuarters) {
  EXPECT_EQ(make_schedule(4, {}), (std::vector<double>{0, 0, 0, 1}));
  EXPECT_EQ(make_schedule(3, {.start = 0, .final = 0.5}), (std::vector<double>{0.5, 0.5, 0.5}));
}

TEST(Schedule, GrowsLinearlyOrLogistically) {
  EXPECT_EQ(make_schedule(7, {.start = 1, .end = 5, .shape = "linear"}),
            (std::vector<double>{0, 0, 0.25, 0.5, 0.75, 1, 1}));
  const auto sigmoid = [](double x) { return 1 / (1 + std::exp(-x)); };
  const std::vector<double> p = make_schedule(6, {.start = 0, .end = 4, .final = 0.8, .rate = 10});
  EXPECT_EQ(p[0], 0);
  EXPECT_NEAR(p[1], 0.8 * (sigmoid(-2.5) - sigmoid(-5)) / (sigmoid(5) - sigmoid(-5)), 1e-12);
  EXPECT_EQ(p[4], 0.8);
  EXPECT_EQ(parse_schedule(schedule_text(p)), p);
}

TEST(Schedule, RefusesGapsAndBadValues) {
  EXPECT_TRUE(fails_with("line 2: epoch 1 is due", [] { parse_schedule("0 0\n2 1\n"); }));
  EXPECT_TRUE(fails_with("from 0 to 1", [] { parse_schedule("0 1.5\n"); }));
  survives_damage("epoch\tp\n0\t0\n1\t0.5\n2\t1\n", parse_schedule);
}

TEST(RunFolder, BelongsToOneRun) {
  const std::string path = scratch_path("run");
  {
    const RunFolder first(path, {{"seed", 1}});
    EXPECT_TRUE(fails_with("another run is training", [&] { RunFolder(path, {{"seed", 1}}); }));
  }
  EXPECT_NO_THROW(RunFolder(path, {{"seed", 1}}));
  EXPECT_TRUE(fails_with("another seed (1 there, 2 here)", [&] { RunFolder(path, {{"seed", 2}}); }));
  EXPECT_TRUE(fails_with("holds other files", [] { RunFolder(scratch_path(""), {{"seed", 1}}); }));
}

TEST(RunLog, ForgetsWhatCameAfterTheCheckpoint) {
  RunLog log(scratch_path(""), Json::object());
  log.add("train", 1, {{"loss", 2}});
  const Json sizes = log.sizes();
  log.add("train", 2, {{"loss", 1}});
  EXPECT_EQ(RunLog(scratch_path(""), sizes).sizes(), sizes);
  EXPECT_EQ(bytes_in(scratch_path("log.jsonl")), "{\"loss\":2.0,\"phase\":\"train\",\"step\":1}\n");
}

}  // namespace
}  // namespace kobushi
