#include "api/kobushi.h"

#include "audio/wav_writer.h"
#include "voice/renderer.h"
#include "voice/singer.h"

namespace kobushi {

struct Voice::Networks {
  Singer singer;
  Renderer renderer;
};

Voice::Voice(const std::string& model, const std::string& device)
    : networks_(std::make_shared<Networks>(Networks{Singer({.model = model, .device = device}),
                                                    Renderer({.model = model, .device = device})})) {}

int Voice::rate() const { return networks_->renderer.rate(); }

std::vector<float> Voice::sing(const std::string& score, const SingingOptions& options) const {
  std::vector<float> samples;
  sing(score, options,
       [&](std::span<const float> more) { samples.insert(samples.end(), more.begin(), more.end()); });
  return samples;
}

void Voice::sing(const std::string& score, const SingingOptions& options,
                 const std::function<void(std::span<const float>)>& emit) const {
  constexpr int kAllCores = 0;
  const Singer& singer = networks_->singer;
  const SongOptions song{.choice = {.part = options.part},
                         .lyrics = {.syllable = options.syllable},
                         .transpose = options.transpose};
  SongPlan plan = plan_song(score, song, Pronouncer(song.lyrics));
  singer.fit(plan);
  networks_->renderer.render(
      singer.header(score), [&](const ChunkSink& sink) { return singer.sing(plan, kAllCores, sink); },
      kAllCores, emit);
}

void write_wav(const std::string& path, std::span<const float> samples, int rate) {
  WavWriter wav(path, rate, SampleFormat::kPcm16);
  wav.write(samples);
  wav.finish();
}

}  // namespace kobushi
