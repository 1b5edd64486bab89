#include "dsp/fft.h"

#include <algorithm>
#include <map>
#include <mutex>

#include <fftw3.h>

namespace kobushi {
namespace {

fftwf_complex* as_complex(float* pairs) { return reinterpret_cast<fftwf_complex*>(pairs); }

// FFTW_ESTIMATE, because a plan chosen by timing can round differently from run to run.
fftwf_plan shared_plan(size_t size, bool inverse, float* signal, float* spectrum) {
  static std::mutex planner;
  static auto& plans = *new std::map<std::pair<size_t, bool>, fftwf_plan>;
  const std::scoped_lock lock(planner);
  fftwf_plan& plan = plans[{size, inverse}];
  if (plan == nullptr) {
    const int n = static_cast<int>(size);
    plan = inverse ? fftwf_plan_dft_c2r_1d(n, as_complex(spectrum), signal, FFTW_ESTIMATE)
                   : fftwf_plan_dft_r2c_1d(n, signal, as_complex(spectrum), FFTW_ESTIMATE);
  }
  return plan;
}

}  // namespace

RealFft::RealFft(int size)
    : size_(size),
      signal_(fftwf_alloc_real(size_), fftwf_free),
      spectrum_(fftwf_alloc_real(size_ + 2), fftwf_free) {
  std::ranges::fill(signal(), 0.F);
}

void RealFft::forward() {
  if (forward_ == nullptr) forward_ = shared_plan(size_, false, signal_.get(), spectrum_.get());
  fftwf_execute_dft_r2c(forward_, signal_.get(), as_complex(spectrum_.get()));
}

void RealFft::inverse() {
  if (inverse_ == nullptr) inverse_ = shared_plan(size_, true, signal_.get(), spectrum_.get());
  fftwf_execute_dft_c2r(inverse_, as_complex(spectrum_.get()), signal_.get());
}

}  // namespace kobushi
