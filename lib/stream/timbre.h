// The track "timbre": how a vocoder should change the voice that the Mel shows. All 0 is no change.
#pragma once

#include "stream/utterance.h"

namespace kobushi {

constexpr int kBreathiness = 0;  // added noise, as a share of the Mel's amplitude; below 0, less noise
constexpr int kRoughness = 1;    // how much louder every other pulse is, from 0 to 1
constexpr int kTilt = 2;         // harmonic k is weakened by k to this power, up to k = 6
constexpr int kFormants = 3;     // octaves by which the envelope moves up
constexpr int kTimbreColumns = 4;

inline Track timbre_track(const Recipe& clock) {
  return {.name = "timbre",
          .width = kTimbreColumns,
          .recipe = clock,
          .columns = {"breathiness", "roughness", "tilt", "formants"}};
}

}  // namespace kobushi
