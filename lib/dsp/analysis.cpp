#include "dsp/analysis.h"

#include <algorithm>

#include "base/error.h"

namespace kobushi {

Analysis::Analysis(Header header, int threads, ChunkSink emit)
    : header_(std::move(header)),
      recipe_(header_.tracks.at(0).recipe),
      emit_(std::move(emit)),
      path_(recipe_.frame_rate()),
      margin_(recipe_.fft / 2),
      block_frames_(std::clamp((1 << 17) / recipe_.hop, 16, 4096)),
      pool_(threads, [this](const Block& block) { collect(block); }) {
  if (header_.find("mel")) mel_.emplace(recipe_);
  if (header_.find("f0") || header_.find("voicing")) {
    margin_ = std::max<int64_t>(margin_, pitch_.emplace(recipe_.rate, recipe_.hop).margin());
  }
}

std::vector<float> Analysis::reflected_samples(int64_t begin, int64_t end) const {
  const int64_t first_kept = sample_count_ - std::ssize(samples_);
  if (begin >= 0 && end <= sample_count_) {
    return {samples_.begin() + (begin - first_kept), samples_.begin() + (end - first_kept)};
  }
  const int64_t period = std::max<int64_t>(1, 2 * (sample_count_ - 1));
  std::vector<float> span(end - begin);
  for (int64_t i = begin; i < end; ++i) {
    const int64_t folded = i >= 0 && i < sample_count_ ? i : std::abs(i) % period;
    span[i - begin] = samples_[(folded < sample_count_ ? folded : period - folded) - first_kept];
  }
  return span;
}

void Analysis::submit(int64_t frames, bool last) {
  const int64_t begin = recipe_.frame_center(next_frame_) - margin_;
  next_frame_ += frames;
  const int64_t end = recipe_.frame_center(next_frame_ - 1) + margin_;
  pool_.submit([this, frames, last, samples = reflected_samples(begin, end)] {
    Block block{.frames = frames, .last = last};
    if (mel_) block.mel = mel_->analyse(std::span(samples).subspan(margin_ - recipe_.fft / 2), frames);
    if (pitch_) block.pitch = pitch_->analyse(std::span(samples).subspan(margin_ - pitch_->margin()), frames);
    return block;
  });
}

void Analysis::collect(const Block& block) {
  waiting_mel_.insert(waiting_mel_.end(), block.mel.begin(), block.mel.end());
  const std::vector<float> f0 = pitch_ ? path_.push(block.pitch, block.last) : std::vector<float>();
  Chunk chunk(header_);
  chunk.frames = pitch_ ? std::ssize(f0) : block.frames;
  if (const auto track = header_.find("mel")) {
    const auto end = waiting_mel_.begin() + chunk.frames * recipe_.bands;
    chunk.tracks[*track].assign(waiting_mel_.begin(), end);
    waiting_mel_.erase(waiting_mel_.begin(), end);
  }
  if (const auto track = header_.find("f0")) chunk.tracks[*track] = f0;
  if (const auto track = header_.find("voicing")) {
    for (const float hz : f0) chunk.tracks[*track].push_back(hz > 0 ? 1 : 0);
  }
  emit_(chunk);
}

void Analysis::push(std::span<const float> samples) {
  samples_.insert(samples_.end(), samples.begin(), samples.end());
  sample_count_ += std::ssize(samples);
  while (recipe_.frame_center(next_frame_ + block_frames_) + margin_ < sample_count_)
    submit(block_frames_, false);
  const int64_t needed = sample_count_ - (recipe_.frame_center(next_frame_ - 1) - margin_ - 1);
  if (needed < std::ssize(samples_)) samples_.erase(samples_.begin(), samples_.end() - needed);
}

Ticks Analysis::finish() {
  const int64_t frames = sample_count_ > 0 ? recipe_.frame_count(sample_count_) : 0;
  if (frames == 0) throw Error("the audio is too short for one frame");
  submit(frames - next_frame_, true);
  pool_.finish();
  return to_ticks(static_cast<double>(sample_count_) / recipe_.rate);
}

Utterance analyse(const Header& header, std::span<const float> samples) {
  Utterance utterance{.header = header, .body = Chunk(header)};
  Analysis analysis(header, 1, [&](const Chunk& chunk) { utterance.body.append(chunk); });
  analysis.push(samples);
  utterance.duration = analysis.finish();
  return utterance;
}

}  // namespace kobushi
