// Tracks to audio. This header needs no LibTorch.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "stream/utterance.h"

namespace kobushi {

class Vocoder;

struct RendererOptions {
  std::string model = "voice";
  std::string device = "auto";
  std::string precision = "fp32";
  int chunk_frames = 0;  // 0 for what suits the device
  int threads = 0;
};

// Runs a vocoder on overlapping chunks, several at a time. The audio does not depend on where they are cut.
class Renderer {
 public:
  explicit Renderer(const RendererOptions& options);

  int rate() const { return frames_.recipe.rate; }
  // Throws if an utterance's tracks are not what the vocoder takes.
  void check(const Header& header) const;
  // `feed` passes the utterance's chunks to its argument, and returns the duration.
  void render(const Header& header, const std::function<Ticks(const ChunkSink&)>& feed, int threads,
              const std::function<void(std::span<const float>)>& emit) const;

 private:
  std::shared_ptr<Vocoder> vocoder_;
  Track frames_;
  int64_t chunk_frames_;
};

}  // namespace kobushi
