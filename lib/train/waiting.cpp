#include "train/waiting.h"

#include <cstdint>
#include <fstream>
#include <utility>

#include <dlfcn.h>

namespace kobushi {

void WaitingPolicy::update() {
  constexpr int kUsualSpinMilliseconds = 200;
  // LLVM's and Intel's OpenMP have this. GNU's spins only briefly.
  static const auto set_spin = reinterpret_cast<void (*)(int)>(dlsym(RTLD_DEFAULT, "kmp_set_blocktime"));
  int64_t running = 0;
  int64_t queued = 0;
  if (set_spin == nullptr || !(std::ifstream("/proc/thread-self/schedstat") >> running >> queued)) return;
  const auto now = std::chrono::steady_clock::now();
  const std::chrono::nanoseconds in_all(queued);
  const bool crowded = 10 * (in_all - std::exchange(queued_, in_all)) > now - std::exchange(checked_, now);
  set_spin(crowded ? 0 : kUsualSpinMilliseconds);
}

}  // namespace kobushi
