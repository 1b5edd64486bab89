#include "score/score.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <format>

namespace kobushi {

std::string pitch_name(double pitch) {
  constexpr std::array kNames = {"C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"};
  const int64_t number = std::max<int64_t>(0, std::llround(pitch));
  return std::format("{}{}", kNames.at(number % 12), number / 12 - 1);
}

}  // namespace kobushi
