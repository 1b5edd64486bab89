#include "labels/event_reader.h"
#include "labels/event_writer.h"
#include "labels/formats.h"
#include "labels/hts.h"
#include "labels/singers.h"
#include "labels/techniques.h"
#include "support.h"

namespace kobushi {
namespace {

TEST(Hts, ReadsTicksSecondsAndFullContext) {
  const std::vector<Label> expected = {{0, 3'000'000, "pau"}, {3'000'000, 3'800'000, "r"}};
  EXPECT_EQ(parse_phoneme_labels("0 3000000 pau\n3000000 3800000 r\n"), expected);
  EXPECT_EQ(parse_phoneme_labels("0.0\t0.3\tpau\n0.3\t0.38\tr\n"), expected);
  EXPECT_EQ(parse_phoneme_labels(
                "0 3000000 p@xx^xx-pau+r=a_xx/A:xx|1;2\n3000000 3800000 c@xx^pau-r+a=xx/A:xx|1;2\n"),
            expected);
  EXPECT_EQ(parse_phoneme_labels(phoneme_label_text(expected)), expected);
}

TEST(Hts, RefusesImpossibleTimes) {
  EXPECT_TRUE(
      fails_with("line 2: 'b' ends before it starts", [] { parse_phoneme_labels("0 1 a\n2 1 b\n"); }));
  EXPECT_TRUE(fails_with("line 2: 'b' starts before", [] { parse_phoneme_labels("0 2 a\n1 3 b\n"); }));
  survives_damage("0 3000000 pau\n3000000 3800000 r\n3800000 8000000 a\n", parse_phoneme_labels);
}

std::string listed(const std::string& bytes) {
  std::vector<std::string> parts;
  for (const Recording& recording : read_events({scratch_file("take.txt", bytes)})) {
    parts.push_back(recording.key + ':');
    for (const Event& event : recording.events)
      parts.push_back(std::format("{:g}-{:g} {};", event.onset, event.offset, event.label));
  }
  return join(parts, " ");
}

TEST(EventTable, ReadsEveryLayout) {
  for (const char* text : {"0.5\t1.25\tvocal fry\n", "0,5\t1,25\tvocal fry\r\n\\\t100,0\t900,0\r\n",
                           "0.5 1.25 vocal fry\n", "0.5,1.25,vocal fry\n",
                           "filename\tonset\toffset\tevent_label\naudio/take.wav\t0.5\t1.25\tvocal fry\n",
                           "take.wav\tstreet\t0.5\t1.25\tvocal fry\tm\n",
                           "My labels\n\nTechnique;Start (ms);End (ms)\nvocal fry;500;1250\n",
                           "TIME,VALUE,DURATION,LABEL\n0.5,3,0.75,vocal fry\n", "0.5,440,0.75,vocal fry\n",
                           "onset offset label\n0.5 1.25 vocal fry\nonset offset label\n"}) {
    EXPECT_EQ(listed(text), "take: 0.5-1.25 vocal fry;") << text;
  }
  EXPECT_EQ(listed("0.5\t1.25\t2\n"), "take: 0.5-1.25 2;");
  EXPECT_EQ(listed("0.5,0.78,1.25\n3,0.78,0.5\n"), "take: 0.5-1.75 event; 3-3.5 event;");
  EXPECT_EQ(listed("file,onset,offset,label\ntake,0.5,1.25,a\nTotal,0.5,1.25,\n"), "take: 0.5-1.25 a;");
  EXPECT_EQ(listed("12,0.5,1.25,a\n"), "12: 0.5-1.25 a;");
}

TEST(EventTable, KeepsRecordingsWithoutEvents) {
  EXPECT_EQ(listed(""), "take:");
  EXPECT_EQ(listed("a.wav\nb.wav\t1\t2\tx\nc.wav\n"), "a: b: 1-2 x; c:");
  EXPECT_EQ(listed("filename\tonset\toffset\tevent_label\nmy song, live\t\t\t\nb\t\t\t\n"),
            "my song, live: b:");
}

TEST(EventTable, RefusesWhatItWouldHaveToGuess) {
  EXPECT_TRUE(fails_with("line 1: 'a' starts at -0.1", [] { listed("-0.1\t1\ta\n"); }));
  EXPECT_TRUE(fails_with("line 2: 'a' ends at 0.5, before", [] { listed("0\t1\ta\n1\t0.5\ta\n"); }));
  EXPECT_TRUE(fails_with("add a header", [] { listed("0.5,1.25,0.9,a\n2,3,0.8,b\n"); }));
  EXPECT_TRUE(
      fails_with("line 1: is neither an event nor a header", [] { listed("0.5\tl.25\ta\n2\t3\tb\n"); }));
  EXPECT_TRUE(fails_with("line 2", [] { listed("0.5\t1.25\ta\nnan\t3\tb\n"); }));
  EXPECT_TRUE(fails_with("in samples", [] { listed("FRAME,VALUE,DURATION,LABEL\n4410,1,441,a\n"); }));
}

TEST(EventFiles, EveryFormatRoundTripsAndSurvivesDamage) {
  const Recording recording{
      .key = "take",
      .events = {
          {0.15, 0.3, "=a, \"b\""}, {0.5, 2, "ビブラート"}, {1, 3, "ビブラート"}, {4, 4, "ビブラート"}}};
  for (const std::string& format : event_formats()) {
    EventWriter writer(format, scratch_path("written"));
    writer.write(recording);
    writer.finish();
    const std::string bytes = bytes_in(scratch_path("written"));
    EXPECT_EQ(listed(bytes), "take: 0.15-0.3 =a, \"b\"; 0.5-2 ビブラート; 1-3 ビブラート; 4-4 ビブラート;")
        << format;
    survives_damage(bytes, listed);
  }
}

TEST(TextGrid, ReadsTheShortFormWithALineEndInALabel) {
  const std::string text =
      "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\n-0\n2\n<exists>\n2\n"
      "\"IntervalTier\"\n\"words\"\n0\n2\n2\n0\n1\n\"\"\n1\n2\n\"two\nlines\"\n\"TextTier\"\n\"marks\"\n0\n2"
      "\n1\n0.5\n\"x\"\n";
  EXPECT_EQ(listed(text), "take: 1-2 two\nlines; 0.5-0.5 x;");
  EXPECT_EQ(parse_textgrid(text, "marks").events.size(), 1);
  EXPECT_TRUE(fails_with("its tiers are words, marks", [&] { parse_textgrid(text, "phones"); }));
}

TEST(Techniques, AliasesAndLetterCaseAreOneClass) {
  EXPECT_EQ(class_list("Vocal_Fry, shakuri,kobushi,Dog"),
            (std::vector<std::string>{"vocal fry", "scooping", "bend", "Dog"}));
  EXPECT_EQ(class_list("paper15").size(), 15);
  Spellings spellings;
  EXPECT_EQ(spellings("Dog"), "Dog");
  EXPECT_EQ(spellings("dog"), "Dog");
}

TEST(Singers, ComeFromTableColumnOrName) {
  EXPECT_EQ(Singers("").of({.key = "ado_verse_1"}), "ado");
  EXPECT_EQ(Singers("").of({.key = "a_1", .singer = "b"}), "b");
  const Singers table(scratch_file("singers.csv", "Singer,File\nAnn Lee,take.wav\nBo,live*\n"));
  EXPECT_EQ(table.of({.key = "take"}), "Ann Lee");
  EXPECT_EQ(table.of({.key = "live3"}), "Bo");
  EXPECT_TRUE(fails_with("no singer for 'other'", [&] { table.of({.key = "other"}); }));
}

}  // namespace
}  // namespace kobushi
