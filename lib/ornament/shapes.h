// What each technique does to the voice.
#pragma once

#include <span>

#include "labels/events.h"
#include "stream/timbre.h"

namespace kobushi {

// Some consecutive frames of an utterance.
struct VoiceFrames {
  Recipe clock;
  int64_t first = 0;
  std::span<float> f0;
  std::span<float> timbre;  // [frames, kTimbreColumns]; may be empty if no event changes it
};

bool changes_timbre(const Event& event);

// Throws unless `draw` knows the label, and the values are within what a voice can do.
void check_drawable(const Event& event);

// Writes the part of an event that falls in `frames`. The event's values may set:
//   vibrato: rate (Hz) and extent (cents from centre to peak); wander, how far both drift, as a share
//   scooping, drop, bend, hiccup: depth (cents) and curve, the power that bends the glide's shape
//   breathy, falsetto, rasp, vocal fry: strength, where 1 is typical; softness, the tilt of breath
void draw(const Event& event, const VoiceFrames& frames);

}  // namespace kobushi
