#include "nn/folding.h"

#include "base/parallel.h"
#include "nn/device.h"

namespace kobushi {

void fold(const Module& network, const std::string& precision, int threads) {
  const auto products = precision == "bf16"   ? torch::kBFloat16
                        : precision == "fp16" ? torch::kHalf
                                              : torch::kFloat;
  OrderedPool<bool> pool(threads, [](bool) {});
  for (const auto& module : network.modules(false)) {
    if (auto* layer = dynamic_cast<Foldable*>(module.get())) {
      pool.submit([=] {
        const InferenceThread inference;
        layer->fold(products);
        return true;
      });
    }
  }
  pool.finish();
}

}  // namespace kobushi
