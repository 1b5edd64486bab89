// What every kernel says about vectors. Highway includes this once for each instruction set.
#if defined(KOBUSHI_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef KOBUSHI_VECTORS_INL_H
#undef KOBUSHI_VECTORS_INL_H
#else
#define KOBUSHI_VECTORS_INL_H
#endif

#include <algorithm>
#include <array>
#include <utility>

#include <hwy/highway.h>

#include "kernels/products.h"

HWY_BEFORE_NAMESPACE();
namespace kobushi::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, Tiles::kGroup>;
using Vector = hn::Vec<Floats>;
constexpr Floats kFloats;
constexpr int64_t kLanes = hn::MaxLanes(kFloats);

HWY_INLINE Vector splat(float value) { return hn::Set(kFloats, value); }

// Reads at most `count` values; the other lanes are 0.
HWY_INLINE Vector load(const float* from, int64_t count = kLanes) {
  if (count >= kLanes) return hn::LoadU(kFloats, from);
  if constexpr (HWY_MEM_OPS_MIGHT_FAULT == 0)
    return hn::MaskedLoad(hn::FirstN(kFloats, count), kFloats, from);
  std::array<float, kLanes> part{};
  std::copy_n(from, count, part.begin());
  return hn::LoadU(kFloats, part.data());
}

HWY_INLINE void store(Vector values, float* to, int64_t count = kLanes) {
  if (count >= kLanes) return hn::StoreU(values, kFloats, to);
  hn::BlendedStore(values, hn::FirstN(kFloats, count), kFloats, to);
}

// `slope` is from 0 to 1.
HWY_INLINE Vector leaky_relu(Vector x, float slope) { return hn::Max(x, hn::Mul(x, splat(slope))); }

}  // namespace kobushi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
