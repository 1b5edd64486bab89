#include "stream/filterbank.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/error.h"

namespace kobushi {
namespace {

// Slaney's scale is linear up to 1 kHz (15 Mel), then takes 27 Mel for each factor of 6.4.
double hz_to_mel(double hz, bool htk) {
  if (htk) return 2595 * std::log10(1 + hz / 700);
  return hz < 1000 ? hz * 0.015 : 15 + 27 * std::log(hz / 1000) / std::log(6.4);
}

double mel_to_hz(double mel, bool htk) {
  if (htk) return 700 * (std::pow(10, mel / 2595) - 1);
  return mel < 15 ? mel / 0.015 : 1000 * std::pow(6.4, (mel - 15) / 27);
}

}  // namespace

std::vector<double> band_edges(const Recipe& recipe) {
  const bool htk = recipe.scale == "htk";
  std::vector<double> edges(recipe.bands + 2);
  for (int i = 0; i < recipe.bands + 2; ++i) {
    const double share = static_cast<double>(i) / (recipe.bands + 1);
    edges[i] = mel_to_hz(std::lerp(hz_to_mel(recipe.fmin, htk), hz_to_mel(recipe.fmax, htk), share), htk);
  }
  return edges;
}

std::vector<MelFilter> mel_filters(const Recipe& recipe) {
  const std::vector<double> edges = band_edges(recipe);
  const double bin_hz = static_cast<double>(recipe.rate) / recipe.fft;
  std::vector<MelFilter> filters(recipe.bands);
  for (int band = 0; band < recipe.bands; ++band) {
    const double low = edges[band];
    const double peak = edges[band + 1];
    const double high = edges[band + 2];
    const double height = recipe.norm == "slaney" ? 2 / (high - low) : 1;
    MelFilter& filter = filters[band];
    filter.first_bin = static_cast<int>(low / bin_hz) + 1;
    for (int bin = filter.first_bin; bin * bin_hz < high && bin <= recipe.fft / 2; ++bin) {
      const double hz = bin * bin_hz;
      filter.weights.push_back(
          static_cast<float>(height * std::min((hz - low) / (peak - low), (high - hz) / (high - peak))));
    }
    if (filter.weights.empty()) {
      throw Error("Mel band {} ({:.0f} Hz) covers no FFT bin; use fewer bands or a larger FFT", band + 1,
                  peak);
    }
  }
  return filters;
}

std::vector<float> hann_window(int length) {
  std::vector<float> window(length);
  for (int i = 0; i < length; ++i)
    window[i] = static_cast<float>(0.5 - 0.5 * std::cos(2 * std::numbers::pi * i / length));
  return window;
}

}  // namespace kobushi
