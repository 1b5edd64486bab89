#include "kernels/pooled_conv.h"

#include "kernels/winograd.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/pooled_conv.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace kobushi::HWY_NAMESPACE {
namespace {

constexpr int kFrames = 6;  // of a tile
constexpr int kDirectPool = 8;

// A constant matrix times a column of vectors. Once it is unrolled, its zeros cost nothing.
template <size_t kCount, size_t kSize>
HWY_INLINE std::array<Vector, kCount> times(const std::array<std::array<float, kSize>, kCount>& matrix,
                                            const std::array<Vector, kSize>& column) {
  std::array<Vector, kCount> result;
#pragma GCC unroll 8
  for (size_t i = 0; i < kCount; ++i) {
    bool empty = true;
#pragma GCC unroll 8
    for (size_t j = 0; j < kSize; ++j) {
      if (matrix[i][j] == 0) continue;
      result[i] = empty ? hn::Mul(splat(matrix[i][j]), column[j])
                        : hn::MulAdd(splat(matrix[i][j]), column[j], result[i]);
      empty = false;
    }
  }
  return result;
}

template <size_t kPool>
HWY_INLINE void finish(const PooledConv::Layer& layer, const std::array<Vector, kPool>& sums, int64_t channel,
                       float* out) {
  Vector largest = sums[0];
  for (size_t i = 1; i < kPool; ++i) largest = hn::Max(largest, sums[i]);
  store(leaky_relu(hn::Add(largest, load(&layer.bias[channel])), layer.slope), out + channel);
}

// The points are ordered by band, then by frame.
template <int kPool>
struct Transforms {
  int64_t pooled() const { return call.bands / kPool; }

  void fill(int64_t first, int64_t count, const Tiles& tiles) const {
    const int64_t width = layer.inputs;
    for (int64_t tile = 0; tile < count; ++tile) {
      for (int64_t channel = 0; channel < width; channel += kLanes) {
        std::array<std::array<Vector, kFrames + 2>, kPool + 2> halfway;
        for (int64_t t = 0, frame = (first + tile) / pooled() * kFrames - 1; t < kFrames + 2; ++t, ++frame) {
          std::array<Vector, kPool + 2> samples;
          for (int64_t band = (first + tile) % pooled() * kPool - 1; Vector& sample : samples) {
            const bool inside = frame >= 0 && frame < call.frames && band >= 0 && band < call.bands;
            sample = inside ? load(&call.x[(frame * call.bands + band) * width + channel]) : splat(0);
            ++band;
          }
          for (int b = 0; const Vector point : times(kWinograd<kPool>.input, samples))
            halfway[b++][t] = point;
        }
        float* to = tiles.at(tile, channel);
        for (const auto& row : halfway) {
          for (const Vector point : times(kWinograd<kFrames>.input, row))
            store(point, std::exchange(to, to + tiles.point_stride));
        }
      }
    }
  }

  void empty(int64_t first, int64_t count, const Tiles& tiles) const {
    const int64_t width = layer.outputs;
    for (int64_t tile = 0; tile < count; ++tile) {
      const int64_t frame = (first + tile) / pooled() * kFrames;
      float* out = call.out + (frame * pooled() + (first + tile) % pooled()) * width;
      for (int64_t channel = 0; channel < width; channel += kLanes) {
        std::array<std::array<Vector, kPool + 2>, kFrames> halfway;
        const float* from = tiles.at(tile, channel);
        for (int b = 0; b < kPool + 2; ++b) {
          std::array<Vector, kFrames + 2> points;
          for (Vector& point : points) point = load(std::exchange(from, from + tiles.point_stride));
          for (int t = 0; const Vector sum : times(kWinograd<kFrames>.output, points)) halfway[t++][b] = sum;
        }
        for (int t = 0; t < kFrames && frame + t < call.frames; ++t)
          finish(layer, times(kWinograd<kPool>.output, halfway[t]), channel, out + t * pooled() * width);
      }
    }
  }

  void run() const {
    layer.products->run(hwy::DivCeil(call.frames, kFrames) * pooled(),
                        std::bind_front(&Transforms::fill, this), std::bind_front(&Transforms::empty, this));
  }

  const PooledConv::Layer& layer;
  const PooledConv::Call& call;
};

void sum_directly(const PooledConv::Layer& layer, const PooledConv::Call& call) {
  const int64_t row = call.bands + 2;
  const int64_t plane = (call.frames + 2) * row;
  std::vector<float> padded(layer.inputs * plane);  // [inputs, frames + 2, bands + 2]
  const float* value = call.x.data();
  for (int64_t frame = 1; frame <= call.frames; ++frame) {
    for (int64_t band = 1; band <= call.bands; ++band) {
      for (int64_t input = 0; input < layer.inputs; ++input)
        padded[input * plane + frame * row + band] = *value++;
    }
  }
  float* out = call.out;
  for (int64_t frame = 0; frame < call.frames; ++frame) {
    for (int64_t band = 0; band < call.bands; band += kDirectPool, out += layer.outputs) {
      for (int64_t channel = 0; channel < layer.outputs; channel += kLanes) {
        std::array<Vector, kDirectPool> sums;
        sums.fill(splat(0));
        for (int64_t input = 0; input < layer.inputs; ++input) {
          const float* corner = &padded[input * plane + frame * row + band];
#pragma GCC unroll 9
          for (int tap = 0; tap < 9; ++tap) {
            const Vector weight = load(&layer.taps[(tap * layer.inputs + input) * layer.outputs + channel]);
            for (int b = 0; b < kDirectPool; ++b)
              sums[b] = hn::MulAdd(splat(corner[tap / 3 * row + b + tap % 3]), weight, sums[b]);
          }
        }
        finish(layer, sums, channel, out);
      }
    }
  }
}

void convolve(const PooledConv::Layer& layer, const PooledConv::Call& call) {
  if (layer.pool == 2) return Transforms<2>{layer, call}.run();
  if (layer.pool == 4) return Transforms<4>{layer, call}.run();
  sum_directly(layer, call);
}

template <int kPool>
std::vector<std::vector<float>> mix_for() {
  std::vector<std::vector<float>> mix;
  for (const auto& across : kWinograd<kPool>.kernel) {
    for (const auto& along : kWinograd<kFrames>.kernel) {
      mix.emplace_back();
      for (int tap = 0; tap < 9; ++tap) mix.back().push_back(along[tap / 3] * across[tap % 3]);
    }
  }
  return mix;
}

}  // namespace
}  // namespace kobushi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kobushi {
namespace {

HWY_EXPORT(convolve);

}  // namespace

PooledConv::PooledConv(const Taps& taps, std::vector<float> bias, int64_t pool, float slope)
    : layer_{.inputs = taps.inputs,
             .outputs = taps.outputs,
             .pool = pool,
             .slope = slope,
             .bias = std::move(bias)} {
  if (pool == 2) layer_.products.emplace(taps, HWY_STATIC_DISPATCH(mix_for<2>)(), false);
  if (pool == 4) layer_.products.emplace(taps, HWY_STATIC_DISPATCH(mix_for<4>)(), false);
  if (!layer_.products) layer_.taps.assign(taps.values.begin(), taps.values.end());
}

void PooledConv::operator()(const Call& call) const { HWY_DYNAMIC_DISPATCH(convolve)(layer_, call); }

}  // namespace kobushi
#endif
