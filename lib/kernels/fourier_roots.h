// The constants of FourierConv. They are computed at start-up, on any CPU, so they stand outside of the code
// that is compiled for one instruction set.
#pragma once

#include <array>
#include <complex>
#include <numbers>

namespace kobushi {

// Node 1 of a binary tree is the modulus z^(N/2) - i. A node z^n - w has the children z^(n/2) -+ sqrt(w), and
// the leaves are the roots. This is the angle of a node's w.
constexpr double angle_of(int node) {
  return node == 1 ? std::numbers::pi / 2 : angle_of(node / 2) / 2 + node % 2 * std::numbers::pi;
}

inline std::array<std::complex<float>, 16> make_twiddles() noexcept {
  std::array<std::complex<float>, 16> twiddles;
  for (int node = 1; node < std::ssize(twiddles); ++node)
    twiddles[node] = std::polar(1.0, angle_of(2 * node));
  return twiddles;
}

// sqrt(w) of each inner node.
inline const auto kTwiddles = make_twiddles();

}  // namespace kobushi
