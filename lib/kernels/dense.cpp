#include "kernels/dense.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/dense.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace kobushi::HWY_NAMESPACE {
namespace {

void apply(const Products& products, const float* bias, std::span<const float> x, float* out) {
  const auto fill = [x, width = products.inputs()](int64_t first, int64_t count,
                                                   const Tiles& tiles) HWY_ATTR {
    for (int64_t row = 0; row < count; ++row) {
      for (int64_t channel = 0; channel < width; channel += kLanes)
        store(load(&x[(first + row) * width + channel], width - channel), tiles.at(row, channel));
    }
  };
  const auto empty = [=, width = products.outputs()](int64_t first, int64_t count,
                                                     const Tiles& tiles) HWY_ATTR {
    for (int64_t row = 0; row < count; ++row) {
      for (int64_t channel = 0; channel < width; channel += kLanes) {
        const Vector sum = hn::Add(load(tiles.at(row, channel)), load(bias + channel, width - channel));
        store(sum, out + (first + row) * width + channel, width - channel);
      }
    }
  };
  products.run(std::ssize(x) / products.inputs(), fill, empty);
}

}  // namespace
}  // namespace kobushi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kobushi {
namespace {

HWY_EXPORT(apply);

}  // namespace

void Dense::operator()(std::span<const float> x, float* out) const {
  HWY_DYNAMIC_DISPATCH(apply)(products_, bias_.data(), x, out);
}

}  // namespace kobushi
#endif
