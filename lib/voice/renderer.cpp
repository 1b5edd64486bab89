#include "voice/renderer.h"

#include <algorithm>

#include "base/error.h"
#include "base/parallel.h"
#include "nn/device.h"
#include "nn/folding.h"
#include "stream/timbre.h"
#include "voice/voice_file.h"

namespace kobushi {
namespace {

constexpr int kCpuChunkFrames = 256;
constexpr int kGpuChunkFrames = 4096;

size_t frames_in(const Header& header, const Track& wanted) {
  const auto latent = header.find("latent");
  if (latent &&
      (header.tracks[*latent].space != wanted.space || header.tracks[*latent].width != wanted.width))
    throw Error("utterance '{}' was sung by a VISinger; give vocode the same --model as am-infer",
                header.key);
  return header.require(wanted.name);
}

// The frames of an utterance that are still needed, in the form that the vocoder takes.
class PendingFrames {
 public:
  PendingFrames(const Header& header, const Vocoder& vocoder, const Track& wanted)
      : vocoder_(vocoder), width_(wanted.width), mel_track_(frames_in(header, wanted)) {
    try {
      mel_factor_ = mel_conversion(header.tracks[mel_track_].recipe, wanted.recipe);
    } catch (const Error& error) {
      throw Error("utterance '{}' was made with another recipe: {}; make it with wav2mel --for this model",
                  header.key, error.what());
    }
    if (!vocoder.takes_f0()) {
      if (header.find("mel_f0"))
        throw Error("the pitch of utterance '{}' was edited, but this vocoder takes no F0", header.key);
      return;
    }
    f0_track_ = header.require("f0");
    mel_f0_track_ = header.find("mel_f0").value_or(*f0_track_);
    voicing_track_ = header.find("voicing");
    timbre_track_ = header.find("timbre");
    if (timbre_track_ && !vocoder.takes_timbre())
      throw Error("the timbre of utterance '{}' was edited, which only the source-filter vocoder follows",
                  header.key);
  }

  int64_t end() const { return first_ + std::ssize(f0_); }

  void append(const Chunk& chunk) {
    for (const float value : chunk.tracks[mel_track_]) mel_.push_back(mel_factor_ * value);
    if (timbre_track_)
      timbre_.insert(timbre_.end(), chunk.tracks[*timbre_track_].begin(), chunk.tracks[*timbre_track_].end());
    for (int64_t t = 0; t < chunk.frames; ++t) {
      const bool voiced = f0_track_ && (!voicing_track_ || chunk.tracks[*voicing_track_][t] >= 0.5F);
      f0_.push_back(voiced ? std::max(0.F, chunk.tracks[*f0_track_][t]) : 0);
      mel_f0_.push_back(voiced ? std::max(0.F, chunk.tracks[mel_f0_track_][t]) : 0);
    }
  }

  // The input for frames `start` to `stop` with their context. Calls must follow on from one another, for the
  // phase.
  VocoderInput take(int64_t start, int64_t stop, int64_t context) {
    drop_before(start - context);
    const int64_t frames = std::min(end(), stop + context) - first_;
    VocoderInput input{.mel = tensor_of(mel_, {1, frames, width_}),
                       .f0 = tensor_of(f0_, {1, frames}),
                       .mel_f0 = tensor_of(mel_f0_, {1, frames}),
                       .first_frame = torch::full({1}, first_, torch::kLong)};
    if (timbre_track_) input.timbre = tensor_of(timbre_, {1, frames, kTimbreColumns});
    const Tensor cycles = vocoder_.cycles_at_frames(input.f0)[0];
    input.phase = (phase_ - cycles[start - first_]).view({1});
    // Two cycles, since roughness tells odd from even.
    phase_ = (input.phase + cycles[stop - first_]).fmod(2).item<double>();
    return input;
  }

 private:
  void drop_before(int64_t frame) {
    const int64_t count = std::max<int64_t>(0, frame - first_);
    mel_.erase(mel_.begin(), mel_.begin() + count * width_);
    f0_.erase(f0_.begin(), f0_.begin() + count);
    mel_f0_.erase(mel_f0_.begin(), mel_f0_.begin() + count);
    if (timbre_track_) timbre_.erase(timbre_.begin(), timbre_.begin() + count * kTimbreColumns);
    first_ += count;
  }

  const Vocoder& vocoder_;
  int64_t width_;
  size_t mel_track_;
  float mel_factor_ = 1;
  std::optional<size_t> f0_track_, voicing_track_, timbre_track_;
  size_t mel_f0_track_ = 0;
  int64_t first_ = 0;
  std::vector<float> mel_, f0_, mel_f0_, timbre_;
  double phase_ = 0;
};

}  // namespace

Renderer::Renderer(const RendererOptions& options) : chunk_frames_(options.chunk_frames) {
  const torch::Device device = prepare_to_infer(options.device);
  const ModelFile file = open_model(options.model);
  frames_ = frames_of(file);
  vocoder_ = load_vocoder(file);
  vocoder_->to(device);
  fold(*vocoder_, options.precision, options.threads);
  if (chunk_frames_ == 0) chunk_frames_ = device.is_cpu() ? kCpuChunkFrames : kGpuChunkFrames;
}

void Renderer::check(const Header& header) const { PendingFrames(header, *vocoder_, frames_); }

void Renderer::render(const Header& header, const std::function<Ticks(const ChunkSink&)>& feed, int threads,
                      const std::function<void(std::span<const float>)>& emit) const {
  PendingFrames pending(header, *vocoder_, frames_);
  const torch::Device device = vocoder_->parameters().front().device();
  const int64_t context = vocoder_->context_frames();
  const int64_t hop = frames_.recipe.hop;
  OrderedPool<std::vector<float>> pool(threads, emit);
  int64_t start = 0;
  const auto submit = [&](int64_t stop, int64_t samples) {
    pool.submit(
        [=, this, skipped = std::min(start, context) * hop, cpu = pending.take(start, stop, context)] {
          const InferenceThread inference;
          const VocoderInput input{
              cpu.mel.to(device),         cpu.f0.to(device),
              cpu.mel_f0.to(device),      cpu.phase.to(device),
              cpu.first_frame.to(device), cpu.timbre.defined() ? cpu.timbre.to(device) : Tensor()};
          const Tensor audio = vocoder_->forward(input)[0].narrow(0, skipped, samples);
          if (!std::isfinite(audio.sum().item<double>()))
            throw Error("the vocoder's output is not finite; the stream's values are out of range");
          return floats_of(audio);
        });
    start = stop;
  };
  const Ticks duration = feed([&](const Chunk& chunk) {
    pending.append(chunk);
    while (start + chunk_frames_ + context <= pending.end())
      submit(start + chunk_frames_, chunk_frames_ * hop);
  });
  // Centred frames reach up to a hop past the end of the sound.
  const int64_t excess = pending.end() * hop - std::llround(to_seconds(duration) * rate());
  if (start < pending.end())
    submit(pending.end(), (pending.end() - start) * hop - std::clamp<int64_t>(excess, 0, hop));
  pool.finish();
}

}  // namespace kobushi
