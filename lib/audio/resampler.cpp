#include "audio/resampler.h"

#include <array>
#include <cmath>

#include <soxr.h>

#include "base/error.h"

namespace kobushi {

Resampler::Resampler(double from_rate, double to_rate) : ratio_(to_rate / from_rate) {
  soxr_error_t error = nullptr;
  state_.reset(soxr_create(from_rate, to_rate, 1, &error, nullptr, nullptr, nullptr), soxr_delete);
  if (error != nullptr) throw Error("cannot resample: {}", error);
}

void Resampler::process(std::span<const float> input, bool last, std::vector<float>& output) {
  std::array<float, 8192> block{};
  const auto convert = [&](const float* samples) {  // null flushes
    size_t used = 0;
    size_t made = 0;
    const soxr_error_t error =
        soxr_process(state_.get(), samples, input.size(), &used, block.data(), block.size(), &made);
    if (error != nullptr) throw Error("cannot resample: {}", error);
    input = input.subspan(used);
    output.insert(output.end(), block.data(), block.data() + made);
    given_ += made;
    return made;
  };
  taken_ += input.size();
  while (!input.empty()) convert(input.data());
  if (!last) return;
  while (convert(nullptr) > 0) {
  }
  // soxr rounds the length and librosa rounds it up, which shows in the last frames of a spectrogram.
  const auto length = static_cast<size_t>(std::ceil(static_cast<double>(taken_) * ratio_));
  if (length > given_) output.resize(output.size() + length - given_);
}

}  // namespace kobushi
