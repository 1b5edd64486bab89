#include "kernels/fourier_conv.h"

#include "kernels/fourier_roots.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/fourier_conv.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace kobushi::HWY_NAMESPACE {
namespace {

// The polynomial of a node, with `kCount` coefficients, to its values at the leaves below, in place.
template <int kCount>
HWY_INLINE void evaluate(Vector* re, Vector* im, int node = 1) {
  if constexpr (kCount > 1) {
    constexpr int kHalf = kCount / 2;
    const Vector c = splat(kTwiddles[node].real());
    const Vector s = splat(kTwiddles[node].imag());
#pragma GCC unroll 8
    for (int j = 0; j < kHalf; ++j) {
      const Vector x = hn::NegMulAdd(s, im[kHalf + j], hn::Mul(c, re[kHalf + j]));
      const Vector y = hn::MulAdd(s, re[kHalf + j], hn::Mul(c, im[kHalf + j]));
      re[kHalf + j] = hn::Sub(re[j], x);
      im[kHalf + j] = hn::Sub(im[j], y);
      re[j] = hn::Add(re[j], x);
      im[j] = hn::Add(im[j], y);
    }
    evaluate<kHalf>(re, im, 2 * node);
    evaluate<kHalf>(re + kHalf, im + kHalf, 2 * node + 1);
  }
}

// The inverse of `evaluate`, times `kCount`.
template <int kCount>
HWY_INLINE void interpolate(Vector* re, Vector* im, int node = 1) {
  if constexpr (kCount > 1) {
    constexpr int kHalf = kCount / 2;
    interpolate<kHalf>(re, im, 2 * node);
    interpolate<kHalf>(re + kHalf, im + kHalf, 2 * node + 1);
    const Vector c = splat(kTwiddles[node].real());
    const Vector s = splat(kTwiddles[node].imag());
#pragma GCC unroll 8
    for (int j = 0; j < kHalf; ++j) {
      const Vector x = hn::Sub(re[j], re[kHalf + j]);
      const Vector y = hn::Sub(im[j], im[kHalf + j]);
      re[j] = hn::Add(re[j], re[kHalf + j]);
      im[j] = hn::Add(im[j], im[kHalf + j]);
      re[kHalf + j] = hn::MulAdd(s, y, hn::Mul(c, x));
      im[kHalf + j] = hn::NegMulAdd(s, x, hn::Mul(c, y));
    }
  }
}

// The samples of a tile are the real parts of its coefficients, and then the imaginary parts.
template <int kSize>
struct Transforms {
  static constexpr int kRoots = kSize / 2;

  int64_t kept() const { return kSize - taps + 1; }
  int64_t start_of(int64_t tile) const {
    return tile / call.dilation * call.dilation * kept() + tile % call.dilation;
  }

  void fill(int64_t first, int64_t count, const Tiles& tiles) const {
    const int64_t width = products.inputs();
    const int64_t step = call.dilation * width;
    const int64_t stride = tiles.point_stride;
    const std::span<const float> x = call.x;
    const float slope = call.slope;
    for (int64_t tile = 0; tile < count; ++tile) {
      const int64_t start = (start_of(first + tile) - call.padding) * width;
      for (int64_t channel = 0; channel < width; channel += kLanes) {
        std::array<Vector, kSize> z;
#pragma GCC unroll 32
        for (int i = 0; i < kSize; ++i) {
          const size_t at = start + i * step + channel;
          z[i] = at < x.size() ? leaky_relu(load(&x[at], width - channel), slope) : splat(0);
        }
        evaluate<kRoots>(z.data(), &z[kRoots]);
        float* point = tiles.at(tile, channel);
#pragma GCC unroll 16
        for (int i = 0; i < kRoots; ++i, point += 3 * stride) {
          store(z[i], point);
          store(z[kRoots + i], point + stride);
          store(hn::Add(z[i], z[kRoots + i]), point + 2 * stride);
        }
      }
    }
  }

  void empty(int64_t first, int64_t count, const Tiles& tiles) const {
    const int64_t width = products.outputs();
    const int64_t step = call.dilation * width;
    const int64_t stride = tiles.point_stride;
    const std::span<float> out = call.out;
    const float* residual = call.residual;
    for (int64_t tile = 0; tile < count; ++tile) {
      const int64_t start = start_of(first + tile) * width;
      for (int64_t channel = 0; channel < width; channel += kLanes) {
        std::array<Vector, kSize> z;
        const float* point = tiles.at(tile, channel);
#pragma GCC unroll 16
        for (int i = 0; i < kRoots; ++i, point += 3 * stride) {
          z[i] = hn::Sub(load(point), load(point + stride));
          z[kRoots + i] = hn::Sub(load(point + 2 * stride), hn::Add(load(point), load(point + stride)));
        }
        interpolate<kRoots>(z.data(), &z[kRoots]);
        const Vector offset = load(&bias[channel], width - channel);
        // The first taps - 1 samples have wrapped around.
        for (size_t i = taps - 1, at = start + channel; i < z.size() && at < out.size(); ++i, at += step) {
          const Vector sum = hn::Add(z[i], offset);
          store(residual ? hn::Add(sum, load(residual + at, width - channel)) : sum, &out[at],
                width - channel);
        }
      }
    }
  }

  void run() const {
    const int64_t length = std::ssize(call.out) / products.outputs();
    products.run(hwy::DivCeil(length, call.dilation * kept()) * call.dilation,
                 std::bind_front(&Transforms::fill, this), std::bind_front(&Transforms::empty, this),
                 {call.x, call.out, {call.residual, call.residual ? call.out.size() : 0}});
  }

  const FourierConv::Call& call;
  const Products& products;
  std::span<const float> bias;
  int64_t taps;
};

void convolve(const FourierConv::Call& call, const Products& products, std::span<const float> bias,
              int64_t taps, int64_t size) {
  if (size == 8) return Transforms<8>{call, products, bias, taps}.run();
  if (size == 16) return Transforms<16>{call, products, bias, taps}.run();
  Transforms<32>{call, products, bias, taps}.run();
}

// The reversed taps' value at each root: its real part, its imaginary part and their sum.
std::vector<std::vector<float>> mix_for(int64_t taps, int64_t size) {
  const auto roots = static_cast<int>(size / 2);
  std::vector<std::vector<float>> mix(3 * roots);
  for (int root = 0; root < roots; ++root) {
    for (int64_t tap = 0; tap < taps; ++tap) {
      const auto power =
          std::polar(1.0 / roots, angle_of(roots + root) * static_cast<double>(taps - 1 - tap));
      for (int i = 3 * root; const double share : {power.real(), power.imag(), power.real() + power.imag()})
        mix[i++].push_back(static_cast<float>(share));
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

FourierConv::FourierConv(const Taps& taps, std::vector<float> bias, bool bf16)
    : taps_(taps.count()),
      size_(taps_ <= 2   ? 8
            : taps_ <= 5 ? 16
                         : 32),
      bias_(std::move(bias)),
      products_(taps, HWY_STATIC_DISPATCH(mix_for)(taps_, size_), bf16) {}

void FourierConv::operator()(const Call& call) const {
  HWY_DYNAMIC_DISPATCH(convolve)(call, products_, bias_, taps_, size_);
}

}  // namespace kobushi
#endif
