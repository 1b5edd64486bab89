#include "kernels/products.h"

#include <cstdlib>

#include <sys/mman.h>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/products.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace kobushi::HWY_NAMESPACE {
namespace {

constexpr int64_t kGroup = Tiles::kGroup;
constexpr int64_t kPanel = Products::kPanel;
constexpr int64_t kCell = Tiles::kRows * kGroup;
constexpr int64_t kRows = kLanes == kGroup ? 12 : 6;  // the sums fill three quarters of the registers

struct Float32 {
  static constexpr int64_t kPerGroup = kGroup;
  static HWY_INLINE Vector multiply_add(Vector a, Vector b, Vector sum) { return hn::MulAdd(a, b, sum); }
};

#if HWY_NATIVE_DOT_BF16
struct BFloat16 {
  static constexpr int64_t kPerGroup = kGroup / 2;
  static HWY_INLINE Vector multiply_add(Vector a, Vector b, Vector sum) {
    const hn::Repartition<hwy::bfloat16_t, Floats> pairs;
    return hn::ReorderWidenMulAccumulate(kFloats, hn::BitCast(pairs, a), hn::BitCast(pairs, b), sum, sum);
  }
};

// Rounds each group into its own first half.
void round_to_bf16(float* values, int64_t count) {
  const hn::Rebind<hwy::bfloat16_t, Floats> halves;
  for (float* group = values; group < values + count; group += kGroup)
    hn::StoreU(hn::DemoteTo(halves, load(group)), halves, reinterpret_cast<hwy::bfloat16_t*>(group));
}
#endif

// kRows rows times kWide vectors of a panel's columns. Each step fetches a line of `coming` into cache.
template <class Format, int kWide>
HWY_INLINE void multiply_block(const float* rows, const float* panel, int64_t depth, float* out,
                               const float* coming) {
  std::array<std::array<Vector, kWide>, kRows> sums;
  for (auto& row : sums) row.fill(splat(0));
  for (int64_t first = 0; first < depth; first += Format::kPerGroup, rows += kCell) {
    const int64_t steps = std::min(Format::kPerGroup, depth - first);
    for (int64_t k = 0; k < steps; ++k, panel += kPanel, coming += kGroup) {
      __builtin_prefetch(coming, 0, 2);
#pragma GCC unroll 12
      for (int row = 0; row < kRows; ++row) {
        for (int i = 0; i < kWide; ++i)
          sums[row][i] =
              Format::multiply_add(splat(rows[row * kGroup + k]), load(panel + i * kLanes), sums[row][i]);
      }
    }
  }
#pragma GCC unroll 12
  for (int row = 0; row < kRows; ++row) {
    for (int i = 0; i < kWide; ++i)
      store(sums[row][i], out + row * kGroup + i * kLanes / kGroup * kCell + i * kLanes % kGroup);
  }
}

template <class Format>
void multiply_as(const Tiles& in, const float* matrix, int64_t depth, int64_t columns, int64_t tiles,
                 const Tiles& out) {
  for (int64_t column = 0; column < columns; column += 2 * kLanes) {
    const float* panel = matrix + column / kPanel * depth * kPanel;
    for (int64_t tile = 0; tile < tiles; tile += kRows) {
      // The first two blocks fetch the next panel, which may be as far away as main memory.
      const float* coming = panel + (tile < 2 * kRows ? depth * (kPanel + tile / kRows * kGroup) : 0);
      const auto block = columns - column > kLanes ? multiply_block<Format, 2> : multiply_block<Format, 1>;
      block(in.at(tile, 0), panel + column % kPanel, depth, out.at(tile, column), coming);
    }
  }
}

void multiply([[maybe_unused]] bool bf16, const Tiles& in, const float* matrix, int64_t inputs,
              int64_t outputs, int64_t tiles, const Tiles& out) {
#if HWY_NATIVE_DOT_BF16
  if (bf16) {
    round_to_bf16(in.data, (tiles + kRows - 1) / kRows * in.groups * kCell);
    return multiply_as<BFloat16>(in, matrix, (inputs + 1) / 2, outputs, tiles, out);
  }
#endif
  multiply_as<Float32>(in, matrix, inputs, outputs, tiles, out);
}

bool multiplies_bf16() {
#if HWY_NATIVE_DOT_BF16
  return true;
#else
  return false;
#endif
}

void pack(const Taps& taps, const std::vector<std::vector<float>>& mix, bool bf16, float* weights) {
  const hn::RebindToUnsigned<Floats> bits;
  const int64_t depth = bf16 ? (taps.inputs + 1) / 2 : taps.inputs;
  const int64_t columns = hwy::RoundUpTo(taps.outputs, kPanel);
  const auto mixed = [&](const std::vector<float>& shares, int64_t input, int64_t column) HWY_ATTR {
    Vector sum = splat(0);
    if (input >= taps.inputs || column >= taps.outputs) return sum;
    for (int64_t tap = 0; tap < std::ssize(shares); ++tap) {
      const float* values = &taps.values[(tap * taps.inputs + input) * taps.outputs + column];
      sum = hn::MulAdd(splat(shares[tap]), load(values, taps.outputs - column), sum);
    }
    return sum;
  };
  const auto rounded = [&](Vector values) HWY_ATTR {
    return hn::ShiftRight<16>(hn::Add(hn::BitCast(bits, values), hn::Set(bits, 0x8000)));
  };
  for (int64_t panel = 0; panel < columns; panel += kPanel) {
    for (int64_t point = 0; point < std::ssize(mix); ++point) {
      float* cell = weights + (point * columns + panel) * depth;
      for (int64_t k = 0; k < depth; ++k) {
        for (int64_t column = panel; column < panel + kPanel; column += kLanes, cell += kLanes) {
          store(bf16 ? hn::BitCast(kFloats,
                                   hn::Or(rounded(mixed(mix[point], 2 * k, column)),
                                          hn::ShiftLeft<16>(rounded(mixed(mix[point], 2 * k + 1, column)))))
                     : mixed(mix[point], k, column),
                cell);
        }
      }
    }
  }
}

}  // namespace
}  // namespace kobushi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kobushi {
namespace {

HWY_EXPORT(multiply);
HWY_EXPORT(multiplies_bf16);
HWY_EXPORT(pack);

// Large arrays get huge pages, which are much cheaper to fault in and to walk through.
std::shared_ptr<float> allocate(int64_t count) {
  constexpr size_t kHugePage = 2 << 20;
  const size_t alignment = count * sizeof(float) < kHugePage ? Tiles::kGroup * sizeof(float) : kHugePage;
  const size_t bytes = hwy::RoundUpTo(count * sizeof(float), alignment);
  std::shared_ptr<float> array(static_cast<float*>(std::aligned_alloc(alignment, bytes)), std::free);
  if (!array) throw std::bad_alloc();
  if (alignment == kHugePage) madvise(array.get(), bytes, MADV_HUGEPAGE);
  return array;
}

// `count` from `first` of the signal's `parts` parts.
void prefetch(std::span<const float> signal, size_t first, size_t count, size_t parts) {
  const size_t end = std::min(signal.size(), signal.size() * (first + count) / parts);
  for (size_t at = signal.size() * first / parts; at < end; at += Tiles::kGroup)
    __builtin_prefetch(&signal[at], 0, 2);
}

Tiles shaped_for(int64_t tiles, int64_t channels) {
  const int64_t groups = hwy::DivCeil(channels, Tiles::kGroup);
  // One more group, so that the points do not all fall into the same sets of the cache.
  return {.groups = groups, .point_stride = (tiles * groups + 1) * Tiles::kGroup};
}

}  // namespace

bool cpu_multiplies_bf16() { return HWY_DYNAMIC_DISPATCH(multiplies_bf16)(); }

Products::Products(const Taps& taps, const std::vector<std::vector<float>>& mix, bool bf16)
    : points_(std::ssize(mix)),
      inputs_(taps.inputs),
      outputs_(taps.outputs),
      bf16_(bf16 && cpu_multiplies_bf16()),
      matrix_size_((bf16_ ? (inputs_ + 1) / 2 : inputs_) * hwy::RoundUpTo(outputs_, kPanel)),
      weights_(allocate(points_ * matrix_size_)) {
  HWY_DYNAMIC_DISPATCH(pack)(taps, mix, bf16_, weights_.get());
}

void Products::run(int64_t tiles, const Transform& fill, const Transform& empty,
                   std::initializer_list<std::span<const float>> signals) const {
  // The larger the matrices, the farther away they are kept, and the more tiles must share each fetch.
  const int64_t blocks =
      hwy::DivCeil(tiles, std::clamp<int64_t>(inputs_ / 2, 2 * Tiles::kRows, 8 * Tiles::kRows));
  const int64_t block = hwy::RoundUpTo(hwy::DivCeil(tiles, blocks), Tiles::kRows);
  Tiles in = shaped_for(block, inputs_);
  Tiles out = shaped_for(block, outputs_);
  thread_local std::shared_ptr<float> scratch;
  thread_local int64_t scratch_size = 0;
  if (const int64_t size = points_ * (in.point_stride + out.point_stride); size > scratch_size) {
    scratch = allocate(size);
    scratch_size = size;
    std::fill_n(scratch.get(), size, 0.F);
  }
  in.data = scratch.get();
  out.data = in.data + points_ * in.point_stride;
  const auto at_point = [](Tiles all, int64_t point) {
    all.data += point * all.point_stride;
    return all;
  };
  for (int64_t first = 0; first < tiles; first += block) {
    const int64_t count = std::min(block, tiles - first);
    fill(first, count, in);
    for (int64_t point = 0; point < points_; ++point) {
      for (const auto& signal : signals)
        prefetch(signal, (first + block) * points_ + point * block, block, tiles * points_);
      HWY_DYNAMIC_DISPATCH(multiply)(bf16_, at_point(in, point), weights_.get() + point * matrix_size_,
                                     inputs_, outputs_, count, at_point(out, point));
    }
    empty(first, count, out);
  }
}

}  // namespace kobushi
#endif
