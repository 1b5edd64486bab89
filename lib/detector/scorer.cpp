#include "detector/scorer.h"

#include <numbers>

#include "nn/device.h"
#include "stream/filterbank.h"

namespace kobushi {
namespace {

constexpr double kWindowSeconds = 10;
constexpr double kOverlapSeconds = 2;
constexpr double kSilenceDb = -72;       // against full scale
constexpr double kBelowLoudestDb = -50;  // against the window's loudest frame

// [frames]: whether the strongest band holds as much as a sine of the silence level would.
Tensor is_audible(const Tensor& mel, const Recipe& recipe) {
  const Tensor edges = tensor_of(band_edges(recipe), {recipe.bands + 2}).to(torch::kFloat);
  const Tensor heights =
      recipe.norm == "slaney" ? 2 / (edges.slice(0, 2) - edges.slice(0, 0, -2)) : torch::ones({recipe.bands});
  const Tensor log_amplitude =
      (mel / recipe.log_scale() - heights.log()) / recipe.power - std::log(recipe.fft / 2.0);
  const Tensor decibels =
      log_amplitude.masked_fill(mel <= recipe.silence() + 1e-3, -100).amax(1) * (20 / std::numbers::ln10);
  return (decibels > kSilenceDb) & (decibels > decibels.max() + kBelowLoudestDb);
}

}  // namespace

Scorer::Scorer(DetectorNetwork& network, const Recipe& recipe, int threads,
               std::function<void(std::span<const float>)> emit)
    : network_(network),
      recipe_(recipe),
      window_(std::max<int64_t>(5, std::llround(kWindowSeconds * recipe.frame_rate()))),
      overlap_(std::max<int64_t>(1, std::llround(kOverlapSeconds * recipe.frame_rate()))),
      emit_(std::move(emit)),
      pool_(threads, [this](const Tensor& scores) { join(scores); }) {}

void Scorer::submit(int64_t frames) {
  pool_.submit([this, mel = tensor_of(mel_, {1, frames, recipe_.bands}), f0 = tensor_of(f0_, {1, frames})] {
    const InferenceThread inference;
    const torch::Device device = network_.parameters().front().device();
    return network_.forward(mel.to(device), f0.to(device))[0].sigmoid().cpu() *
           is_audible(mel[0], recipe_).unsqueeze(1);
  });
}

void Scorer::join(const Tensor& scores) {
  Tensor joined = scores;
  if (held_.defined()) {
    // A window's very edge has no weight.
    const Tensor share = torch::linspace(-0.25, 1.25, overlap_).clamp(0, 1).unsqueeze(1);
    joined = torch::cat({held_.lerp(scores.slice(0, 0, overlap_), share), scores.slice(0, overlap_)});
  }
  emit_(floats_of(joined.slice(0, 0, -overlap_)));
  held_ = joined.slice(0, -overlap_);
}

void Scorer::push(std::span<const float> mel, std::span<const float> f0) {
  for (size_t frame = 0; frame < mel.size() / recipe_.bands; ++frame) {
    if (std::ssize(f0_) == window_) {
      submit(window_);
      mel_.erase(mel_.begin(), mel_.end() - overlap_ * recipe_.bands);
      f0_.erase(f0_.begin(), f0_.end() - overlap_);
    }
    const auto bands = mel.subspan(frame * recipe_.bands, recipe_.bands);
    mel_.insert(mel_.end(), bands.begin(), bands.end());
    f0_.push_back(f0.empty() ? 0 : f0[frame]);
  }
}

void Scorer::finish() {
  if (f0_.empty()) return;
  submit(std::ssize(f0_));
  pool_.finish();
  emit_(floats_of(held_));
}

}  // namespace kobushi
