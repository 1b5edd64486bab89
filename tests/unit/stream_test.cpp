#include "base/bytes.h"
#include "convert/frames.h"
#include "convert/npy.h"
#include "convert/text_stream.h"
#include "corpus/corpus.h"
#include "model/model_file.h"
#include "stream/reader.h"
#include "stream/writer.h"
#include "support.h"

namespace kobushi {
namespace {

Utterance sample_utterance() {
  Utterance utterance{.header = voice_header("歌", Recipe{.bands = 3}, {"mel", "f0"}), .duration = 312500};
  utterance.header.label_tracks = {"phonemes"};
  utterance.body.frames = 2;
  utterance.body.tracks = {{1, 2, 3, 4, 5, 6.5}, {0, 220}};
  utterance.body.labels = {{{.start = 0, .end = 100, .text = "a"}}};
  return utterance;
}

std::string sample_stream() {
  StreamWriter writer(scratch_path("sample.kbs"));
  writer.write(sample_utterance());
  writer.finish();
  return bytes_in(scratch_path("sample.kbs"));
}

std::vector<Utterance> read_all(const std::string& bytes) {
  StreamReader reader(scratch_file("read.kbs", bytes));
  std::vector<Utterance> all;
  while (const std::optional<Utterance> utterance = reader.next_utterance()) all.push_back(*utterance);
  return all;
}

void expect_sample(const Utterance& utterance) {
  const Utterance expected = sample_utterance();
  EXPECT_EQ(utterance.header, expected.header);
  EXPECT_EQ(utterance.body.tracks, expected.body.tracks);
  EXPECT_EQ(utterance.body.labels, expected.body.labels);
  EXPECT_EQ(utterance.duration, expected.duration);
}

TEST(Stream, ConcatenatesAndSkipsUnknownRecords) {
  const std::string newer = sample_stream().insert(12, "XTRA" + pack(uint32_t{3}) + "abc");
  const std::vector<Utterance> all = read_all(sample_stream() + newer);
  ASSERT_EQ(all.size(), 2);
  std::ranges::for_each(all, expect_sample);
}

TEST(Stream, VersionOneOpens) { expect_sample(read_all(bytes_in(test_data("version1/stream.kbs"))).at(0)); }

TEST(Stream, EveryCutIsAnError) {
  const std::string whole = sample_stream();
  for (size_t size = 4; size < whole.size(); ++size) {
    EXPECT_TRUE(fails_with("cut short", [&] { read_all(whole.substr(0, size)); })) << size;
  }
}

TEST(Stream, RefusesHugeRecordsNewVersionsAndNaN) {
  EXPECT_TRUE(fails_with("limit", [] { read_all(sample_stream().substr(0, 12) + "UTTR\xFF\xFF\xFF\xFF"); }));
  EXPECT_TRUE(fails_with("version 2", [] { read_all(sample_stream().replace(8, 1, "\2")); }));
  EXPECT_TRUE(fails_with("NaN", [] { read_all(replace_all(sample_stream(), pack(6.5F), pack(NAN))); }));
}

TEST(Stream, SurvivesDamage) { survives_damage(sample_stream(), read_all); }

TEST(Recipe, ConvertsOnlyTheLogBase) {
  EXPECT_FLOAT_EQ(mel_conversion(Recipe{.log = "10"}, Recipe()), std::numbers::ln10_v<float>);
  EXPECT_TRUE(fails_with("fmax is 8000 in the stream but 7600 in the model",
                         [] { mel_conversion(Recipe{.fmax = 8000}, Recipe()); }));
}

TEST(Npy, ReadsFortranOrderAndDoubles) {
  const std::string header = replace_all(replace_all(npy_header(2, 3), "False", "True "), "f4", "f8");
  EXPECT_EQ(parse_npy(header + pack(1.0, 4.0, 2.0, 5.0, 3.0, 6.0)).values,
            (std::vector<float>{1, 2, 3, 4, 5, 6}));
  survives_damage(npy_header(2, 1) + pack(1.F, 2.F), parse_npy);
}

TEST(FrameTable, RefusesAnotherFrameRate) {
  EXPECT_EQ(parse_frame_table("Time;F0\n0;100\n0,0125;110,5\n", "k", Recipe()).at(0).body.tracks[0],
            (std::vector<float>{100, 110.5}));
  EXPECT_TRUE(fails_with("line 3: the time",
                         [] { parse_frame_table("time f0\n0 100\n0.005 110\n", "k", Recipe()); }));
  survives_damage("key\ttime\tf0\na\t0\t100\na\t0.0125\t110\n",
                  [](const std::string& text) { parse_frame_table(text, "k", Recipe()); });
}

TEST(ModelFile, RoundTripsAndSurvivesDamage) {
  const std::string values = pack(1.F, 2.F);
  write_model(scratch_path("m.safetensors"), {{"kind", "test"}},
              {{"w", {.dtype = "F32", .shape = {2, 1}, .bytes = values}}});
  const ModelFile model = open_model(scratch_path("m.safetensors"));
  EXPECT_EQ(model.description()["kind"], "test");
  EXPECT_EQ(model.tensors().at("w").bytes, values);
  survives_damage(bytes_in(model.name()),
                  [](const std::string& bytes) { open_model(scratch_file("d.safetensors", bytes)); });
}

TEST(Corpus, VersionOneOpensAndSurvivesDamage) {
  const Corpus corpus(test_data("version1/corpus"));
  ASSERT_EQ(corpus.songs().size(), 1);
  EXPECT_EQ(corpus.songs()[0].phones.at(0).symbol, "k");
  EXPECT_EQ(corpus.songs()[0].frames(), 41);
  const std::string bytes = bytes_in(test_data("version1/corpus/corpus.kbc"));
  const size_t index = bytes.rfind("{\"fingerprint");
  survives_damage(bytes.substr(index), [&](const std::string& tail) {
    scratch_file("corpus.kbc", bytes.substr(0, index) + tail);
    return Corpus(scratch_path(""));
  });
}

}  // namespace
}  // namespace kobushi
