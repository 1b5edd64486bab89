#include "kernels/gru.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/gru.cpp"
#include <hwy/foreach_target.h>

#include "kernels/vectors-inl.h"
// This one must follow foreach_target.h.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace kobushi::HWY_NAMESPACE {
namespace {

HWY_INLINE Vector sigmoid(Vector x) {
  return hn::Div(splat(1), hn::Add(splat(1), hn::Exp(kFloats, hn::Min(hn::Neg(x), splat(80)))));
}

void run_steps(const GruSteps& steps) {
  constexpr int64_t kUnits = GruSteps::kUnits;
  constexpr int64_t kPerGate = kUnits / kLanes;
  const int64_t frames = std::ssize(steps.gates) / (3 * kUnits);
  std::array<float, kUnits> state{};
  for (int64_t step = 0; step < frames; ++step) {
    const int64_t frame = steps.backwards ? frames - 1 - step : step;
    std::array<Vector, 3 * kPerGate> sums;
    for (size_t i = 0; i < sums.size(); ++i) sums[i] = load(&steps.bias[i * kLanes]);
    for (int64_t unit = 0; unit < kUnits; ++unit) {
      for (size_t i = 0; i < sums.size(); ++i)
        sums[i] =
            hn::MulAdd(splat(state[unit]), load(&steps.weights[3 * kUnits * unit + i * kLanes]), sums[i]);
    }
    for (int64_t i = 0; i < kPerGate; ++i) {
      const float* gates = &steps.gates[3 * kUnits * frame + i * kLanes];
      const Vector reset = sigmoid(hn::Add(load(gates), sums[i]));
      const Vector update = sigmoid(hn::Add(load(gates + kUnits), sums[kPerGate + i]));
      const Vector fresh =
          hn::Tanh(kFloats, hn::MulAdd(reset, sums[2 * kPerGate + i], load(gates + 2 * kUnits)));
      store(hn::MulAdd(update, hn::Sub(load(&state[i * kLanes]), fresh), fresh), &state[i * kLanes]);
    }
    std::ranges::copy(state, steps.out + frame * kUnits);
  }
}

}  // namespace
}  // namespace kobushi::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace kobushi {
namespace {

HWY_EXPORT(run_steps);

}  // namespace

void run_gru(const GruSteps& steps) { HWY_DYNAMIC_DISPATCH(run_steps)(steps); }

}  // namespace kobushi
#endif
