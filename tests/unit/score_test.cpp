#include "score/fitting.h"
#include "score/japanese.h"
#include "score/lyrics.h"
#include "score/match.h"
#include "score/musicxml.h"
#include "score/phonemes.h"
#include "score/phrases.h"
#include "score/tuning.h"
#include "support.h"

namespace kobushi {
namespace {

std::string note(const std::string& step, int duration, const std::string& lyrics = "",
                 const std::string& extra = "") {
  std::string xml = "<note>" + extra +
                    (step.empty() ? "<rest/>" : "<pitch><step>" + step + "</step><octave>4</octave></pitch>");
  xml += std::format("<duration>{}</duration>", duration);
  for (int verse = 1; const std::string& text : split(lyrics, "|"))
    xml += std::format("<lyric number='{}'><text>{}</text></lyric>", verse++, text);
  return xml + "</note>";
}

// Six divisions to the quarter, which lasts 0.5 s.
std::string part(const std::vector<std::string>& bars, const std::string& id = "P1") {
  std::string xml;
  for (int number = 1; const std::string& bar : bars) {
    xml += std::format("<measure number='{}'><attributes><divisions>6</divisions></attributes>{}</measure>",
                       number++, bar);
  }
  return std::format("<part id='{}'>{}</part>", id, xml);
}

std::string document(const std::string& parts) { return "<score-partwise>" + parts + "</score-partwise>"; }
Score score_of(const std::vector<std::string>& bars) { return parse_musicxml(document(part(bars)), ""); }

std::vector<Phone> sung(const Score& score) { return phones_of(score, Pronouncer()(score)); }

std::string listed(const Score& score) {
  std::string text;
  for (const Note& each : score.notes)
    text += std::format("{}{} {:.3g}-{:.3g}, ", pitch_name(each.pitch), each.lyric, each.start, each.end);
  return text + std::format("end {:.3g}", score.length);
}

std::string lyrics_of(const Score& score) {
  std::string text;
  for (const Note& each : score.notes) text += each.lyric;
  return text;
}

std::string timed(const std::vector<Phone>& phones) {
  std::vector<std::string> parts;
  for (const Phone& phone : phones)
    parts.push_back(std::format("{}{} {:.3g}", phone.symbol, phone.is_rest() ? "" : pitch_name(phone.pitch),
                                phone.start));
  return join(parts, ", ");
}

TEST(MusicXml, JoinsTiesAndFollowsTupletsAndTempo) {
  const Score score = score_of({note("C", 6, "a") + note("", 6) + note("D", 12, "i", "<tie type='start'/>"),
                                note("D", 6, "", "<tie type='stop'/>") + "<sound tempo='60'/>" +
                                    note("E", 2, "u") + note("F", 2) + note("G", 2) + note("", 6)});
  EXPECT_EQ(listed(score), "C4a 0-0.5, D4i 1-2.5, E4u 2.5-2.83, F4 2.83-3.17, G4 3.17-3.5, end 4.5");
}

TEST(MusicXml, ReadsAMetronomeMarkWithADot) {
  const std::string mark =
      "<direction><direction-type><metronome><beat-unit>quarter</beat-unit><beat-unit-dot/>"
      "<per-minute>c. 40</per-minute></metronome></direction-type></direction>";
  EXPECT_EQ(listed(score_of({mark + note("C", 6, "a")})), "C4a 0-1, end 1");
}

TEST(MusicXml, SingsTheTopOfAChordInTheVoiceWithLyrics) {
  const std::string second = "<voice>2</voice>";
  const Score score =
      score_of({note("A", 12) + "<backup><duration>12</duration></backup>" + note("C", 6, "a", second) +
                note("E", 6, "", "<chord/>" + second) + "<forward><duration>6</duration></forward>"});
  EXPECT_EQ(listed(score), "E4a 0-0.5, end 1");
}

TEST(MusicXml, GraceNotesTakeTheirTimeFromTheMainNote) {
  EXPECT_EQ(listed(score_of({note("D", 0, "", "<grace/>") + note("C", 6, "a")})),
            "D4a 0-0.07, C4 0.07-0.5, end 0.5");
}

TEST(MusicXml, UnfoldsRepeatsEndingsAndJumpsWithTheirVerses) {
  const auto ending = [](int number, const std::string& bar, const std::string& close) {
    return std::format(
        "<barline><ending number='{0}' type='start'/></barline>{1}<barline><ending number='{0}' "
        "type='stop'/>{2}</barline>",
        number, bar, close);
  };
  const std::string back = "<repeat direction='backward'/>";
  EXPECT_EQ(lyrics_of(score_of({note("C", 6, "i"),
                                "<barline><repeat direction='forward'/></barline>" + note("C", 6, "a|b"),
                                ending(1, note("D", 6, "x"), back), ending(2, note("E", 6, "y"), ""),
                                note("C", 6, "c|d") + "<barline>" + back + "</barline>"})),
            "iaxbycd");
  EXPECT_EQ(lyrics_of(score_of(
                {note("C", 6, "a|b") + "<sound fine='yes'/>", note("D", 6, "c") + "<sound dacapo='yes'/>"})),
            "acb");
  EXPECT_EQ(lyrics_of(score_of(
                {note("C", 6, "i"), "<sound segno='s'/>" + note("C", 6, "a") + "<sound tocoda='c'/>",
                 note("D", 6, "b") + "<sound dalsegno='s'/>", "<sound coda='c'/>" + note("E", 6, "z")})),
            "iabaz");
  EXPECT_TRUE(fails_with("limit of 100", [] {
    score_of({note("C", 6) + "<barline><repeat direction='backward' times='999'/></barline>"});
  }));
}

TEST(MusicXml, TakesThePartWithLyricsAndTheTempoOfAnother) {
  const std::string xml =
      document(part({"<sound tempo='60'/>" + note("C", 6)}) + part({note("G", 6, "a")}, "P2"));
  EXPECT_EQ(listed(parse_musicxml(xml, "")), "G4a 0-1, end 1");
  EXPECT_EQ(listed(parse_musicxml(xml, "1")), "C4 0-1, end 1");
  EXPECT_TRUE(fails_with("no part 'Alto'", [&] { parse_musicxml(xml, "Alto"); }));
}

TEST(MusicXml, SurvivesDamageWithItsNotesInOrder) {
  const std::string xml = document(
      part({"<sound tempo='90'/>" + note("C", 6, "ka") + note("E", 3, "", "<chord/>") + note("", 6),
            note("D", 12, "ri|ro") + "<barline><repeat direction='backward' times='3'/></barline>"}));
  survives_damage(xml, [](const std::string& text) {
    double time = 0;
    for (const Note& each : parse_musicxml(text, "").notes) {
      EXPECT_GE(each.start, std::exchange(time, each.end));
      EXPECT_GT(each.end, each.start);
    }
  });
}

TEST(Lyrics, ReadsKanaAndRomaji) {
  const std::map<std::string, std::string> cases = {{"きょー", "ky o"},
                                                    {"ふぃっ", "f i cl"},
                                                    {"せ－", "s e"},
                                                    {"ー", ""},
                                                    {"シャン", "sh a N"},
                                                    {"ｶﾞｯ", "g a cl"},
                                                    {"は\u309A", "p a"},
                                                    {"うぉ", "w o"},
                                                    {"てぃ", "t i"},
                                                    {"ヴァ", "v a"},
                                                    {"ちぇ", "ch e"},
                                                    {"でゅ", "dy u"},
                                                    {"ら\n", "r a"},
                                                    {"Tsu,", "ts u"},
                                                    {"ｌａ", "l a"},
                                                    {"kon'ya", "k o N y a"},
                                                    {"matcha", "m a cl ch a"},
                                                    {"syō", "sh o"},
                                                    {"1.さ", "s a"},
                                                    {"n", "N"},
                                                    {"、", ""}};
  for (const auto& [lyric, phonemes] : cases)
    EXPECT_EQ(join(japanese_phonemes(lyric).value_or(split("?")), " "), phonemes) << lyric;
  for (const char* foreign : {"桜", "world", "ß"}) EXPECT_FALSE(japanese_phonemes(foreign)) << foreign;
}

TEST(Phonemes, NearestIsOfTheSameKind) {
  const std::vector<std::string> known = split("pau a i u e o N r b d n y w ry f z");
  for (const auto& [missing, nearest] :
       std::map<std::string, std::string>{{"l", "r"}, {"v", "b"}, {"dy", "d"}, {"A", "a"}, {"br", "pau"}}) {
    EXPECT_EQ(known[nearest_phoneme(missing, known)], nearest);
  }
}

TEST(Phones, ConsonantsLeadAndVowelsLandOnTheBeat) {
  std::vector<Phone> phones = sung(score_of({note("C", 6, "ka") + note("D", 6) + note("E", 1, "sa") +
                                             note("F", 5, "ta") + note("", 6) + note("G", 6, "mi")}));
  fit_to_notes(phones, std::vector(phones.size(), 0.1));
  EXPECT_EQ(timed(phones),
            "kC4 0, aC4 0.1, aD4 0.5, sE4 0.9, aE4 1, tF4 1.04, aF4 1.08, pau 1.5, mG4 1.9, iG4 2");
  EXPECT_EQ(phones.back().end, 2.5);
}

TEST(Phones, AnUnreadableLyricNamesItsBar) {
  EXPECT_TRUE(fails_with("bar 2: cannot read the syllable '桜'",
                         [] { sung(score_of({note("C", 6, "a"), note("C", 6, "桜")})); }));
}

TEST(Match, ToleratesEditsSplitsMelismasAndFindsOffsetAndTempo) {
  const Score score = score_of(
      {note("C", 6, "は") + note("D", 6, "を") + note("E", 6) + note("F", 6, "きっ") + note("G", 6, "と")});
  std::vector<Label> labels;
  const std::vector<double> times = {0, 1.9, 2, 2.9, 3, 4.9, 5, 5.9, 6, 7};
  for (size_t i = 0; const std::string& symbol : split("sil w a w o k I t o")) {
    labels.push_back({.start = to_ticks(times[i]), .end = to_ticks(times[i + 1]), .text = symbol});
    ++i;
  }
  const Match match = match_labels(sung(score), labels);
  EXPECT_EQ(timed(match.phones),
            "pau 0, wC4 1.9, aC4 2, wD4 2.9, oD4 3, oE4 4, kF4 4.9, IF4 5, tG4 5.9, oG4 6");
  EXPECT_NEAR(match.offset, 2, 1e-6);
  EXPECT_NEAR(match.stretch, 2, 1e-6);
}

TEST(Phrases, LeaveOutTheMiddleOfLongRests) {
  const std::vector<Phrase> phrases = split_phrases(
      sung(score_of({note("", 24), note("C", 6, "a") + note("", 3) + note("D", 6, "i"), note("", 24)})), 80,
      421);
  ASSERT_EQ(phrases.size(), 2);
  EXPECT_EQ(phrases[0].bounds, (std::vector<int64_t>{140, 160, 200, 210}));
  EXPECT_EQ(phrases[1].bounds, (std::vector<int64_t>{210, 220, 260, 280}));
}

TEST(Tuning, CentresEachNoteAndKeepsItsShape) {
  const Phrase phrase = split_phrases(sung(score_of({note("A", 12, "a")})), 80, 80).at(0);
  std::vector<float> flat(80, 68.3F);
  flat[0] = 67.3F;
  const std::vector<float> f0 = tuned_f0(phrase, flat, std::vector<float>(80, 1));
  EXPECT_NEAR(f0[40], 440, 0.01);
  EXPECT_NEAR(hz_to_pitch(f0[0]), 68, 0.001);
}

TEST(Tuning, AGlideThatWouldFillTheNoteEndsOnItsPitch) {
  const Phrase phrase = split_phrases(sung(score_of({note("A", 6, "a")})), 80, 40).at(0);
  std::vector<float> glide;
  for (int t = 0; t < 40; ++t) glide.push_back(62 + 7 * std::min(1.F, static_cast<float>(t) / 30));
  const std::vector<float> f0 = tuned_f0(phrase, glide, std::vector<float>(40, 1));
  EXPECT_LT(hz_to_pitch(f0[0]), 66);
  for (int t = 6; t < 34; ++t) EXPECT_NEAR(hz_to_pitch(f0[t]), 69, 0.35) << t;
}

// Each note's phonemes without their language, with bars between the notes.
std::string pronounced(const std::string& lyrics, const LyricOptions& options = {}) {
  Score score;
  for (const std::string& lyric : split(lyrics, "|")) score.notes.push_back({.lyric = lyric});
  std::vector<std::string> notes;
  for (const std::vector<std::string>& phonemes : Pronouncer(options)(score))
    notes.push_back(join(phonemes, " "));
  return replace_all(replace_all(join(notes, "|"), "en/", ""), "zh/", "");
}

TEST(Lyrics, TellsTheLanguageFromTheWholeSong) {
  EXPECT_EQ(pronounced("no|mo|re"), "n o|m o|r e");
  EXPECT_EQ(pronounced("No|more|night!"), "n ow|m ao r|n ay t");
  EXPECT_EQ(pronounced("xiǎo|xing1|yue|lü|er"), "x iao|x ing|y ve|l v|er");
  EXPECT_EQ(pronounced("no|more", {.language = "en"}), "n ow|m ao r");
  EXPECT_EQ(pronounced("き|み|with|you"), "k i|m i|w ih dh|y uw");
  EXPECT_TRUE(fails_with("cannot read the syllable 'Freu-'",
                         [] { pronounced("Freu-|de|schö-|ner|Göt-|ter-|fun-|ken"); }));
}

TEST(Lyrics, SpreadsEnglishWordsOverTheirNotes) {
  EXPECT_EQ(pronounced("A-|maz-|ing|grace"), "ah|m ey|z ih ng|g r ey s");
  EXPECT_EQ(pronounced("secret|+|heav’n|sing-|in'"), "s iy|k r ah t|hh eh v ah n|s ih|ng ih n");
  EXPECT_EQ(pronounced("the|night|of|Zor-|blay"), "dh ah|n ay t|ah v|z ao r|b l ey");
}

TEST(Lyrics, BracketsAndADictionaryComeFirst) {
  const std::string path =
      scratch_file("words.txt", ";;; mine\r\nsol\ts o l\r\nREAD  R IY1 D\r\n桜\ts a k u r a\r\n");
  EXPECT_EQ(pronounced("Sol|read|桜|+|x[k a]", {.dictionary = path}), "s o l|r iy d|s a|k u r a|k a");
  survives_damage(bytes_in(path), [](const std::string& text) { return Dictionary(text); });
}

TEST(Fitting, ADiphthongGlidesAndItsCodaClosesOnTheLastNote) {
  std::vector<Phone> phones = sung(score_of({note("C", 6, "night") + note("D", 6)}));
  EXPECT_EQ(fit_to_inventory(phones, split("pau a i n t"), false), std::set<std::string>{"ay as a i"});
  fit_to_notes(phones, std::vector(phones.size(), 0.1));
  EXPECT_EQ(timed(phones), "nC4 0, aC4 0.1, aD4 0.5, iD4 0.8, tD4 0.9");
  phones = sung(score_of({note("C", 6, "lv4")}));
  fit_to_inventory(phones, split("pau r v y u"), true);
  EXPECT_EQ(phones.back().symbol, "u");
}

TEST(Match, NotesWithoutLyricsGoByTime) {
  const std::vector<Label> labels = {{0, 900'000, "k"},
                                     {900'000, 9'500'000, "a"},
                                     {9'500'000, 10'300'000, "m"},
                                     {10'300'000, 15'000'000, "i"}};
  EXPECT_EQ(timed(match_by_time(score_of({note("C", 6) + note("D", 6) + note("E", 6)}), labels).phones),
            "kC4 0, aC4 0.09, aD4 0.5, mE4 0.95, iE4 1.03");
}

}  // namespace
}  // namespace kobushi
