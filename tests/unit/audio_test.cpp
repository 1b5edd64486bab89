#include <sndfile.h>

#include "audio/reader.h"
#include "audio/wav_writer.h"
#include "base/bytes.h"
#include "support.h"

namespace kobushi {
namespace {

std::vector<float> tone(int rate) {
  return sung_tone(0.5, rate, [](double) { return 220; });
}

std::string written_as(int format, int rate, int channels) {
  std::vector<float> interleaved;
  for (const float sample : tone(rate)) interleaved.insert(interleaved.end(), channels, sample);
  SF_INFO info{.samplerate = rate, .channels = channels, .format = format};
  SNDFILE* file = sf_open(scratch_path("tone").c_str(), SFM_WRITE, &info);
  sf_write_float(file, interleaved.data(), std::ssize(interleaved));
  sf_close(file);
  return bytes_in(scratch_path("tone"));
}

std::vector<float> read_bytes(const std::string& bytes) {
  return read_audio(scratch_file("audio", bytes), 24000);
}

TEST(AudioReader, AnyRateAndChannelCountGivesTheSameSound) {
  const std::vector<float> expected = read_bytes(written_as(SF_FORMAT_WAV | SF_FORMAT_FLOAT, 48000, 1));
  ASSERT_EQ(expected.size(), 12000);
  for (const int format : {SF_FORMAT_FLAC, SF_FORMAT_AIFF, SF_FORMAT_W64}) {
    EXPECT_LT(largest_difference(read_bytes(written_as(format | SF_FORMAT_PCM_24, 48000, 6)), expected),
              1e-5);
  }
}

TEST(AudioReader, ReadsToTheEndWhenTheHeaderHasNoLength) {
  const std::string wav = wav_bytes(tone(24000), 24000);
  for (const uint32_t size : {0U, 0x7FFFF000U, 0xFFFFFFFFU}) {
    EXPECT_EQ(read_bytes(std::string(wav).replace(4, 4, pack(size)).replace(40, 4, pack(size))),
              read_bytes(wav))
        << size;
  }
}

TEST(AudioReader, RefusesCutEmptyAndNaN) {
  for (const int format : {SF_FORMAT_WAV, SF_FORMAT_FLAC, SF_FORMAT_AIFF, SF_FORMAT_AU}) {
    const std::string whole = written_as(format | SF_FORMAT_PCM_16, 24000, 1);
    EXPECT_TRUE(fails_with("cut short", [&] { read_bytes(whole.substr(0, whole.size() * 2 / 3)); }))
        << format;
  }
  EXPECT_TRUE(fails_with("no samples", [] { read_bytes(wav_bytes({}, 24000)); }));
  std::string floats = written_as(SF_FORMAT_WAV | SF_FORMAT_FLOAT, 24000, 1);
  EXPECT_TRUE(fails_with("NaN", [&] { read_bytes(floats.replace(floats.size() - 4, 4, pack(NAN))); }));
}

TEST(WavWriter, RoundTripsAndClipsWithoutWrapping) {
  for (const SampleFormat format : {SampleFormat::kPcm16, SampleFormat::kFloat}) {
    WavWriter writer(scratch_path("out.wav"), 24000, format);
    writer.write(std::vector{0.25F, -0.5F});
    writer.write(std::vector{1.5F});
    writer.finish();
    const bool pcm = format == SampleFormat::kPcm16;
    EXPECT_EQ(read_audio(scratch_path("out.wav"), 24000),
              (std::vector{0.25F, -0.5F, pcm ? 32767.F / 32768 : 1.5F}));
    EXPECT_EQ(writer.clipped(), pcm ? 1 : 0);
  }
}

TEST(AudioReader, ChannelsThatCancelAreRefusedAndOneCanBeChosen) {
  std::vector<float> interleaved;
  for (const float sample : tone(24000)) interleaved.insert(interleaved.end(), {sample, -sample});
  SF_INFO info{.samplerate = 24000, .channels = 2, .format = SF_FORMAT_WAV | SF_FORMAT_FLOAT};
  SNDFILE* file = sf_open(scratch_path("opposed.wav").c_str(), SFM_WRITE, &info);
  sf_write_float(file, interleaved.data(), std::ssize(interleaved));
  sf_close(file);
  EXPECT_TRUE(fails_with("out of phase", [] { read_audio(scratch_path("opposed.wav"), 24000); }));
  std::vector<float> first;
  AudioReader(scratch_path("opposed.wav"), 24000, 1).read(first);
  EXPECT_EQ(first, tone(24000));
}

}  // namespace
}  // namespace kobushi
