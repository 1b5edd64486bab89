#pragma once

#include <memory>
#include <span>

struct fftwf_plan_s;

namespace kobushi {

// A real FFT with its own buffers; use one per thread. Plans are made once per size and shared.
class RealFft {
 public:
  explicit RealFft(int size);

  // [size], zero at first. `forward` leaves it as it is.
  std::span<float> signal() { return {signal_.get(), size_}; }
  // [size / 2 + 1, 2]: real and imaginary parts.
  std::span<float> spectrum() { return {spectrum_.get(), size_ + 2}; }

  void forward();
  // Not divided by the size. Destroys the spectrum.
  void inverse();

 private:
  size_t size_;
  std::unique_ptr<float, void (*)(void*)> signal_;
  std::unique_ptr<float, void (*)(void*)> spectrum_;
  fftwf_plan_s* forward_ = nullptr;
  fftwf_plan_s* inverse_ = nullptr;
};

}  // namespace kobushi
