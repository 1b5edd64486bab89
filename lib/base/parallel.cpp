#include "base/parallel.h"

#include <algorithm>
#include <cmath>
#include <fstream>

#include <sched.h>

namespace kobushi {

int thread_count(int requested) {
  if (requested > 0) return requested;
  cpu_set_t allowed;
  int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  double quota = 0;
  double period = 0;
  if (std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period) {
    cores = std::min(cores, static_cast<int>(std::ceil(quota / period)));
  }
  return std::max(cores, 1);
}

}  // namespace kobushi
