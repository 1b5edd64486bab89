#include "audio/reader.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <numeric>

#include <sndfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bytes.h"
#include "base/file_kind.h"
#include "base/numeric.h"
#include "base/paths.h"
#include "base/text.h"

namespace kobushi {
namespace {

constexpr int kBlockSamples = 1 << 16;
constexpr int kLowestRate = 1000;
constexpr int kHighestRate = 3'000'000;
constexpr double kLeastKeptShare = 0.05;
constexpr float kLargestSample = 1e10F;

// Programs that write to a pipe cannot know the length, and declare about 2 or 4 GiB.
bool is_placeholder(double size) { return size >= 0x7F000000 && (size < 0x80000100 || size >= 0xFFFFFF00); }

// Where a WAV header declares its samples to be 0 bytes long: the third way of saying "unknown".
std::optional<size_t> zero_size_offset(std::string_view start) {
  if (!start.starts_with("RIFF")) return std::nullopt;
  for (size_t chunk = 12; chunk + 8 < start.size();) {
    const auto size = ByteReader(start.substr(chunk + 4)).number<uint32_t>();
    if (start.substr(chunk, 4) == "data") {
      const bool tags_follow = start.substr(chunk + 8).starts_with("LIST");
      return size == 0 && !tags_follow ? std::optional(chunk + 4) : std::nullopt;
    }
    chunk += size_t{8} + size + size % 2;
  }
  return std::nullopt;
}

// libsndfile shortens a cut file without an error, and tells only its log: "data : 900 (should be 400)".
void refuse_if_cut(SNDFILE* file) {
  std::array<char, 4096> log{};
  sf_command(file, SFC_GET_LOG_INFO, log.data(), log.size());
  for (const std::string& line : split(log.data(), "\n")) {
    const std::vector<std::string> words = split(replace_all(line, "Data Size", "data"), " :()");
    if (words.size() != 5 || (words[0] != "data" && words[0] != "SSND") || words[2] != "should") continue;
    const double declared = parse_number(words[1]).value_or(0);
    const double present = parse_number(words[4]).value_or(0);
    if (declared > present + 1 && !is_placeholder(declared)) {
      throw Error("the audio is cut short: {} of {} bytes are there", present, declared);
    }
  }
}

KOBUSHI_VECTORISED bool all_sane(std::span<const float> samples) {
  int bad = 0;
  for (const float sample : samples) bad |= std::abs(sample) < kLargestSample ? 0 : 1;
  return bad == 0;
}

}  // namespace

AudioReader::AudioReader(const std::string& path, int rate, int channel) : input_(path), channel_(channel) {
  at_place(name(), [&] { open(rate); });
}

// Most formats need seeking, so a pipe goes through a nameless temporary file.
int AudioReader::seekable_descriptor() {
  std::string block(input_.peek(1 << 16));
  const std::optional<size_t> zero_size = zero_size_offset(block);
  if (input_.is_regular_file() && !zero_size) return input_.descriptor();
  std::string path = std::filesystem::temp_directory_path() / "kobushi-XXXXXX";
  const int descriptor = mkstemp(path.data());
  const auto check = [](bool succeeded) {
    if (!succeeded)
      throw Error("cannot write a temporary copy (TMPDIR says where): {}", std::strerror(errno));
  };
  check(descriptor >= 0);
  unlink(path.c_str());
  spool_.reset(fdopen(descriptor, "w+b"), [](std::FILE* file) { std::fclose(file); });
  while (const size_t count = input_.read(block))
    check(std::fwrite(block.data(), 1, count, spool_.get()) == count);
  check(std::fflush(spool_.get()) == 0);
  if (zero_size) check(pwrite(descriptor, "\xFF\xFF\xFF\xFF", 4, static_cast<off_t>(*zero_size)) == 4);
  return descriptor;
}

void AudioReader::open(int rate) {
  const FileKind kind = file_kind(input_);
  if (kind != FileKind::kAudio && kind != FileKind::kOther) throw Error("is {}, not audio", describe(kind));
  descriptor_ = seekable_descriptor();
  lseek(descriptor_, 0, SEEK_SET);
  SF_INFO info{};
  SNDFILE* file = sf_open_fd(dup(descriptor_), SFM_READ, &info, SF_TRUE);
  if (file == nullptr) {
    throw Error("cannot be read as audio ({}); convert it with: ffmpeg -i {} out.wav", sf_strerror(nullptr),
                input_.is_regular_file() ? shell_word(name()) : "-");
  }
  file_.reset(file, sf_close);
  refuse_if_cut(file);
  if (info.samplerate < kLowestRate || info.samplerate > kHighestRate) {
    throw Error("the rate of {} Hz is outside the limits of {} to {} Hz", info.samplerate, kLowestRate,
                kHighestRate);
  }
  channels_ = info.channels;
  if (channel_ > channels_) throw Error("has no channel {}: there are {}", channel_, channels_);
  file_rate_ = info.samplerate;
  const bool estimated = (info.format & SF_FORMAT_TYPEMASK) == SF_FORMAT_MPEG || info.frames == SF_COUNT_MAX;
  frames_declared_ = estimated ? 0 : info.frames;
  block_.resize(kBlockSamples);
  if (rate != 0 && file_rate_ != rate) resampler_.emplace(file_rate_, rate);
}

void AudioReader::mix_down(int64_t frames) {
  const auto interleaved = std::span(block_).first(frames * channels_);
  channel_energy_ += std::transform_reduce(interleaved.begin(), interleaved.end(), interleaved.begin(), 0.F);
  for (int64_t i = 0; i < frames; ++i) {
    const auto first = block_.begin() + i * channels_;
    block_[i] = channel_ > 0 ? first[channel_ - 1]
                             : std::accumulate(first, first + channels_, 0.F) / static_cast<float>(channels_);
  }
  mean_energy_ += std::transform_reduce(block_.begin(), block_.begin() + frames, block_.begin(), 0.F);
}

void AudioReader::check_end() const {
  // The sum of unrelated channels has as much energy as they have together.
  if (channel_ == 0 && seconds_read() > 0.1 &&
      mean_energy_ * channels_ * channels_ < kLeastKeptShare * channel_energy_) {
    throw Error(
        "{}: the channels are out of phase and cancel each other; choose one, as with wav2mel --channel 1",
        name());
  }
  if (frames_read_ < frames_declared_ || sf_error(file_.get()) != SF_ERR_NO_ERROR) {
    throw Error("{}: the audio is cut short or damaged at {:.2f} s", name(), seconds_read());
  }
  if (frames_read_ == 0) throw Error("{}: the audio has no samples", name());
}

bool AudioReader::read(std::vector<float>& samples) {
  if (ended_) return false;
  const int64_t wanted = kBlockSamples / channels_;
  const int64_t frames = sf_readf_float(file_.get(), block_.data(), wanted);
  if (channels_ > 1) mix_down(frames);
  const auto mono = std::span(block_).first(frames);
  if (!all_sane(mono)) throw Error("{}: the audio holds NaN or infinite samples", name());
  frames_read_ += frames;
  ended_ = frames < wanted;
  if (ended_) check_end();
  if (resampler_) {
    resampler_->process(mono, ended_, samples);
  } else {
    samples.insert(samples.end(), mono.begin(), mono.end());
  }
  return true;
}

double AudioReader::share_read() const {
  struct stat status{};
  fstat(descriptor_, &status);
  return static_cast<double>(lseek(descriptor_, 0, SEEK_CUR)) / static_cast<double>(status.st_size);
}

std::vector<float> read_audio(const std::string& path, int rate, int channel) {
  AudioReader reader(path, rate, channel);
  std::vector<float> samples;
  while (reader.read(samples)) {
  }
  return samples;
}

double audio_seconds(const std::string& path, int channel) {
  AudioReader reader(path, 0, channel);
  for (std::vector<float> samples; reader.read(samples);) samples.clear();
  return reader.seconds_read();
}

bool has_audio_extension(const std::string& path) {
  const std::vector<std::string> known =
      split(".wav .flac .ogg .opus .mp3 .aif .aiff .aifc .au .caf .w64 .rf64");
  return std::ranges::count(known, lower(std::filesystem::path(path).extension().string())) > 0;
}

std::map<std::string, std::vector<std::string>> audio_below(const std::string& folder) {
  std::map<std::string, std::vector<std::string>> paths;
  for (const std::string& path : files_below(folder)) {
    if (has_audio_extension(path)) paths[key_of(path)].push_back(path);
  }
  return paths;
}

}  // namespace kobushi
