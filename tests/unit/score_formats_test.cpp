#include "score/formats.h"
#include "score/lyrics.h"
#include "score/phones.h"
#include "score/read.h"
#include "score/tuning.h"
#include "support.h"

namespace kobushi {
namespace {

std::string sung(const Score& score) {
  std::string text;
  for (const Phone& phone : phones_of(score, Pronouncer()(score))) {
    if (!phone.is_rest())
      text += std::format("{} {} {:g}-{:g}, ", phone.symbol, pitch_name(phone.pitch), phone.start, phone.end);
  }
  return text;
}

// The semitones that a voice on a steady A4 is moved to, at a time.
double drawn_at(const Score& score, double seconds) {
  std::vector<float> f0 = {440};
  follow_curves(score.curves, {.hop = 24}, std::llround(seconds * 1000), f0);
  return hz_to_pitch(f0[0]);
}

TEST(ScoreFormats, OneTuneIsTheSameInEachAndSurvivesDamage) {
  const std::string expected =
      "k C4 0.5-1, a C4 0.5-1, z D4 1-2.5, e D4 1-2.5, n E4 2.5-3, o E4 2.5-3, o G4 3-3.5, n F4 4.5-5.5, e "
      "F4 4.5-5.5, ";
  for (const char* extension : {"musicxml", "mid", "ust", "ustx", "ds", "lab"}) {
    const std::string bytes = bytes_in(test_data("scores/tune.") + extension);
    const Score score = parse_score(bytes);
    EXPECT_EQ(sung(score), expected) << extension;
    EXPECT_TRUE(score.curves.empty()) << extension;
    EXPECT_EQ(sung(parse_score(note_table_text(score, Pronouncer()(score)))), expected) << extension;
    survives_damage(bytes, [](const std::string& damaged) {
      sung(at_place("score", [&] { return parse_score(damaged); }));
    });
  }
  EXPECT_EQ(read_score(test_data("scores/tune.mid"), {.part = "bass"}).notes.at(0).pitch, 36);
}

TEST(ScoreFormats, UtauBendsAndVibratoAreDrawn) {
  const Score score = parse_score(
      "[#SETTING]\nTempo=60\n[#0]\nLength=960\nLyric=a\nNoteNum=69\nPBS=0;-30\nPBW=200,200\nPBY=10\nPBM=s,"
      "s\nVBR=50,200,80,0,0,0,0\n");
  EXPECT_NEAR(drawn_at(score, 0), 66, 0.01);
  EXPECT_NEAR(drawn_at(score, 0.1), 68, 0.01);
  EXPECT_NEAR(drawn_at(score, 0.2), 70, 0.01);
  EXPECT_NEAR(drawn_at(score, 0.7), 69, 0.01);
  EXPECT_NEAR(drawn_at(score, 1.25), 69.8, 0.02);
  const Score from_table = parse_score(note_table_text(score, {{}}));
  for (const double seconds : {0.1, 0.3, 1.25})
    EXPECT_NEAR(drawn_at(from_table, seconds), drawn_at(score, seconds), 0.01);
}

TEST(ScoreFormats, OpenUtauDiffSingerAndMidiCurvesAreDrawn) {
  const Score ustx = parse_score(
      "ustx_version: 0.5\nbpm: 60\nvoice_parts:\n- notes: [{position: 0, duration: 960, tone: 69, lyric: "
      "no}]\n"
      "  curves: [{abbr: pitd, xs: [0, 480], ys: [0, 200]}]\n");
  EXPECT_EQ(ustx.notes.at(0).lyric, "no");
  EXPECT_NEAR(drawn_at(ustx, 0.5), 70, 0.01);
  Score ds = parse_score(
      R"({"offset": "1", "ph_seq": "a", "ph_num": "1", "note_seq": "A4+50", "note_dur": "1", "f0_seq": "220 0 880", "f0_timestep": "0.5"})");
  EXPECT_EQ(ds.notes.at(0).pitch, 69.5);
  ds.transpose(2);
  EXPECT_NEAR(drawn_at(ds, 1.25), 65, 0.01);
  using namespace std::string_literals;
  const std::string events =
      "\0\xB0\x65\0\0\x64\0\0\x06\x0C\0\x90\x45\x40\x60\xE0\0\x60\x60\x80\x45\0"s;  // a range of 12, bent
                                                                                    // half way
  const Score midi =
      parse_score("MThd\0\0\0\6\0\0\0\1\0\x60MTrk\0\0\0"s + static_cast<char>(events.size()) + events);
  EXPECT_NEAR(drawn_at(midi, 0.25), 69, 0.01);
  EXPECT_NEAR(drawn_at(midi, 0.75), 75, 0.01);
}

TEST(ScoreFormats, ATableNeedsOnlyTimesAndPitch) {
  EXPECT_EQ(sung(parse_score("My tune\r\nStart;End;Pitch;Lyric\r\n0;0,5;Db4;ra\r\n0,5;1;62;\r\n")),
            "r C#4 0-0.5, a C#4 0-0.5, a D4 0.5-1, ");
  EXPECT_EQ(sung(parse_score("lyric,pitch,end,start\na,C4,1,0\n")), "a C4 0-1, ");
  EXPECT_TRUE(fails_with("line 2: 'H4' is no pitch", [] { parse_score("start,end,pitch\n0,1,H4\n"); }));
}

TEST(ScoreFormats, RefuseWhatIsPastALimit) {
  std::string laughs = "ustx_version: 0.6\na0: &a0 [x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 30; ++i) laughs += std::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}, *a{1}]\n", i, i - 1);
  EXPECT_TRUE(fails_with("aliases repeat", [&] { parse_score(laughs); }));
  EXPECT_TRUE(fails_with("nested deeper", [] {
    parse_score("ustx_version: 1\na: " + std::string(100, '[') + std::string(100, ']'));
  }));
  EXPECT_TRUE(fails_with("24 hours", [] { parse_score("start,end,pitch\n0,90000,C4\n"); }));
  EXPECT_TRUE(fails_with("Export > MusicXML", [] { parse_score("<museScore/>"); }));
}

}  // namespace
}  // namespace kobushi
