#pragma once

#include <span>

#include "labels/events.h"

namespace kobushi {

// Adds what can be measured of a pitch technique to its values, from the recording's F0.
//
// vibrato: rate (Hz) from the spacing of the pitch's turning points, and extent (cents from centre to peak),
// which is half the median distance of a turning point from the middle of its two neighbours. scooping, drop:
// depth (cents below the end or the start) and length (seconds). bend, hiccup: depth (cents from the line
// between the ends; negative for a dip) and length. A depth is of the longest unbroken stretch of pitch.
void measure(Event& event, std::span<const float> f0, const Recipe& clock);

}  // namespace kobushi
