#include <random>

#include "events/decision.h"
#include "events/evaluation.h"
#include "events/folds.h"
#include "events/measure.h"
#include "events/statistics.h"
#include "labels/formats.h"
#include "support.h"

namespace kobushi {
namespace {

// Events as "onset offset label", with semicolons between them.
Json scored(const std::string& reference, const std::string& estimate,
            const EvaluationOptions& options = {}) {
  const auto recordings = [](const std::string& list) {
    return parse_event_table(replace_all(list, ";", "\n"));
  };
  return evaluate_events(recordings(reference), recordings(estimate), options);
}

TEST(SegEval, EqualsSedEvalOnAThousandRandomPairs) {
  std::minstd_rand
      engine;  // NOLINT(bugprone-random-generator-seed): bench/references.py draws the same numbers
  const auto below = [&](unsigned limit) { return static_cast<double>(engine() % limit); };
  const auto events = [&](unsigned span) {
    Recording recording;
    for (auto count = static_cast<int>(below(25)); count > 0; --count) {
      const double onset = below(span);
      const double offset = onset + below(12);
      recording.events.push_back(
          {onset / 20, offset / 20, std::string(1, static_cast<char>('a' + below(3)))});
    }
    return std::vector{recording};
  };
  const Json sed_eval = parse_json(bytes_in(test_data("sed_eval.json")));
  ASSERT_EQ(sed_eval.size(), 1000);
  for (size_t trial = 0; trial < sed_eval.size(); ++trial) {
    const unsigned span = std::array{8, 20, 60, 200}[trial % 4];
    const std::vector<Recording> reference = events(span);
    const Json ours = evaluate_events(reference, events(span), {.scoring = {.as_sed_eval = true}});
    for (size_t i = 0; i < 16; ++i) {
      const std::string name = std::format("{}_{}", i % 8 < 4 ? "micro" : "macro",
                                           std::array{"f", "precision", "recall", "error_rate"}[i % 4]);
      const Json& value = (i < 8 ? ours : ours["events"])[name];
      const Json& theirs = sed_eval[trial][i];
      ASSERT_TRUE(theirs.is_null()
                      ? value.is_null()
                      : std::abs(value.get<double>() - theirs.get<double>()) <= 1e-9 * theirs.get<double>())
          << "pair " << trial << ", figure " << i << ": " << value << " against " << theirs;
    }
  }
}

TEST(SegEval, AClassThatIsNeverPredictedScoresZero) {
  EXPECT_EQ(scored("0 1 a;1 2 b", "0 1 a")["macro_f"], 0.5);
  EXPECT_EQ(scored("0 1 a;1 2 b", "0 1 a", {.scoring = {.as_sed_eval = true}})["macro_f"], 1.0);
  const Json stray = scored("0 1 a;1 2 b", "0 1 a;0 0.05 b");
  EXPECT_NEAR(stray["micro_f"], 0.6557, 1e-4);
  EXPECT_EQ(stray["macro_f"], 0.5);
  EXPECT_EQ(stray["micro_error_rate"], 0.525);
  const Json invented = scored("0 1 a", "0 1 a;1 2 b")["classes"]["b"];
  EXPECT_EQ(invented["f"], 0);
  EXPECT_TRUE(invented["error_rate"].is_null());
  const Json swapped = scored("0 1 a", "0 1 b");
  EXPECT_EQ(swapped["macro_f"], 0);
  EXPECT_EQ(swapped["substitutions"], 20);
}

TEST(SegEval, EmptySidesHaveSoundAnswers) {
  EXPECT_EQ(scored("0 1 a", "")["micro_f"], 0);
  EXPECT_EQ(scored("", "0 1 a")["micro_f"], 0);
  EXPECT_TRUE(scored("", "0 1 a")["micro_error_rate"].is_null());
  EXPECT_TRUE(scored("", "")["micro_f"].is_null());
  EXPECT_EQ(scored("", "")["files"], 1);
}

TEST(SegEval, TimeIsExact) {
  const Json touching = scored("0.15 0.30 a", "0.10 0.15 a");
  EXPECT_EQ(touching["hits"], 0);
  EXPECT_EQ(touching["reference"], 3);
  for (const char* point : {"0.52 0.52 a", "0.50 0.50 a"}) EXPECT_EQ(scored(point, point)["hits"], 1);
  EXPECT_EQ(scored("1.0 2 a", "1.2 2 a")["events"]["hits"], 1);
  EXPECT_EQ(scored("2.0 3 a", "2.2 3 a")["events"]["hits"], 1);
  EXPECT_EQ(scored("1 2 a;1.25 2 a", "1.125 2 a;0.875 2 a")["events"]["hits"], 2);
  EXPECT_EQ(scored("1.00 1.15 a", "1.16 1.30 a", {.scoring = {.collar = 0.1}})["events"]["hits"], 0);
}

TEST(SegEval, OnlyTheChosenClassesCountAndAliasesMeet) {
  EXPECT_EQ(scored("0 1 Vocal_Fry;0 9 cough", "0 1 vocal fry", {.classes = "paper9"})["macro_f"], 1);
}

TEST(SegEval, IntervalsSpanTheSingers) {
  const Json result = scored("a_1 0 1 x;b_1 0 1 x", "a_1 0 1 x;b_1 2 3 x", {.bootstrap = 200});
  EXPECT_EQ(result["micro_f"], 0.5);
  EXPECT_EQ(result["classes"]["x"]["f_interval"], (Json{0, 1}));
}

TEST(Folds, AreDisjointAndBalanced) {
  std::vector<Recording> recordings;
  for (int singer = 0; singer < 21; ++singer) {
    recordings.push_back({.key = std::format("s{}_1", singer), .events = {{0, 1.0 + singer % 3, "common"}}});
    if (singer < 7) recordings.push_back({.key = std::format("s{}_2", singer), .events = {{0, 1, "rare"}}});
  }
  const Folds folds = balanced_folds(recordings, Singers(""), 7, 0);
  std::map<int, std::map<std::string, double>> seconds;
  for (const Recording& recording : recordings)
    seconds[folds.at(Singers("").of(recording))][recording.events[0].label] += recording.events[0].offset;
  ASSERT_EQ(seconds.size(), 7);
  for (const auto& [fold, share] : seconds)
    EXPECT_EQ(share, (std::map<std::string, double>{{"common", 6}, {"rare", 1}}));
  EXPECT_EQ(parse_folds(folds_text(folds)), folds);
  survives_damage(folds_text(folds), parse_folds);
}

TEST(Statistics, CountOverlapsOnceInTheShareOfTime) {
  const Json statistics = technique_statistics(
      {{.key = "s_1", .duration = 10, .events = {{0, 1, "a"}, {2, 5, "a"}, {4, 6, "b"}}}}, Singers(""));
  EXPECT_EQ(statistics["share"], 0.5);
  EXPECT_EQ(statistics["classes"]["a"]["median"], 2);
  EXPECT_EQ(statistics["classes"]["a"]["share"], 0.4);
  EXPECT_EQ(statistics["singers"]["s"]["a"], 2);
}

std::vector<float> scores_with(const std::vector<std::tuple<int, int, float>>& runs) {
  std::vector<float> scores(200, 0.01F);
  for (const auto& [first, end, score] : runs) std::fill(scores.begin() + first, scores.begin() + end, score);
  return scores;
}

TEST(Decisions, BridgeGapsAndDropBlips) {
  EventFinder finder({{.name = "a", .min_seconds = 0.1}}, Recipe{.hop = 240});
  finder.push(scores_with({{10, 20, 0.9}, {23, 40, 0.9}, {100, 105, 0.9}, {180, 200, 0.9}}));
  EXPECT_EQ(finder.finish(1.99), (std::vector<Event>{{0.095, 0.395, "a"}, {1.795, 1.99, "a"}}));
}

TEST(Decisions, AreTunedToTheScores) {
  std::vector<Decision> decisions = {{.name = "a"}};
  const std::vector<Event> truth = {{0.51, 0.99, "a"}};
  const std::vector<double> f =
      tune_decisions(decisions, {{scores_with({{10, 14, 0.9}, {51, 99, 0.33}, {120, 190, 0.22}}), truth}},
                     Recipe{.hop = 240});
  EXPECT_EQ(f, std::vector{1.0});
  EXPECT_EQ(decisions[0].threshold, 0.3);
  EXPECT_GT(decisions[0].min_seconds, 0.04);
}

TEST(Measure, FindsRateAndExtentOnASlope) {
  std::vector<float> f0;
  for (int t = 0; t < 80; ++t)
    f0.push_back(static_cast<float>(
        pitch_to_hz(60 + t / 100.0 + 0.7 * std::sin(2 * std::numbers::pi * 6.2 * t / 80))));
  Event event{0.1, 0.9, "vibrato"};
  measure(event, f0, Recipe());
  EXPECT_NEAR(event.values.at("rate"), 6.2, 0.05);
  EXPECT_NEAR(event.values.at("extent"), 70, 1.5);
}

TEST(Measure, StrayFramesAreNoPartOfAScoop) {
  for (const float between : {0.F, 110.F}) {  // a gap, or a leap
    std::vector<float> f0 = {110, 110, between};
    for (int t = 0; t <= 10; ++t) f0.push_back(static_cast<float>(pitch_to_hz(55 + 0.2 * t)));
    Event event{0, 0.2, "scooping"};
    measure(event, f0, Recipe());
    EXPECT_NEAR(event.values.at("depth"), 200, 0.1);
  }
}

}  // namespace
}  // namespace kobushi
