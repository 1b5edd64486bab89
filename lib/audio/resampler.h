#pragma once

#include <memory>
#include <span>
#include <vector>

struct soxr;

namespace kobushi {

// One channel through soxr at its high quality, which is what librosa uses.
class Resampler {
 public:
  Resampler(double from_rate, double to_rate);

  // Appends to `output`; `last` also flushes the filter.
  void process(std::span<const float> input, bool last, std::vector<float>& output);

 private:
  std::shared_ptr<soxr> state_;
  double ratio_;
  size_t taken_ = 0;
  size_t given_ = 0;
};

}  // namespace kobushi
