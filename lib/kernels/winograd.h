#pragma once

#include <array>

namespace kobushi {

// The Toom-Cook matrices that give `kOutputs` sums of three taps from `kOutputs` + 2 products:
// out = output . ((kernel . taps) * (input . samples)). The last point is infinity.
template <int kOutputs>
struct Winograd {
  static constexpr int kPoints = kOutputs + 2;
  static constexpr std::array<float, 7> kPlaces = {0, 1, -1, 2, -2, 0.5, -0.5};

  constexpr Winograd() {
    for (int i = 0; i < kPoints; ++i) {
      float scale = 1;
      input[i][0] = 1;  // becomes the polynomial that is 0 at all the other points
      for (int other = 0; other < kPoints - 1; ++other) {
        if (other == i) continue;
        for (int k = kPoints - 1; k >= 0; --k)
          input[i][k] = (k > 0 ? input[i][k - 1] : 0) - kPlaces[other] * input[i][k];
        if (i < kPoints - 1) scale *= kPlaces[i] - kPlaces[other];
      }
      if (i == kPoints - 1) break;
      for (int j = 0; j < kOutputs; ++j) output[j][i] = j == 0 ? 1 : output[j - 1][i] * kPlaces[i];
      for (int tap = 0; tap < 3; ++tap)
        kernel[i][tap] = tap == 0 ? 1 / scale : kernel[i][tap - 1] * kPlaces[i];
    }
    kernel.back().back() = output.back().back() = 1;
  }

  std::array<std::array<float, kPoints>, kPoints> input{};
  std::array<std::array<float, 3>, kPoints> kernel{};
  std::array<std::array<float, kPoints>, kOutputs> output{};
};

template <int kOutputs>
constexpr Winograd<kOutputs> kWinograd;

}  // namespace kobushi
