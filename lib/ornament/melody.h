// The notes in a pitch curve, and that curve sung again without its ornaments.
#pragma once

#include <vector>

#include "base/numeric.h"
#include "ornament/shapes.h"

namespace kobushi {

// Voiced from end to end. Frames are indices into the VoiceFrames.
struct SungNote {
  int64_t first = 0;
  int64_t end = 0;
  double pitch = 0;
};

// The steps that fit each voiced run best, when a step costs `step_cost` squared semitones times seconds.
// At the default, vibrato of a semitone each way is still one note.
std::vector<SungNote> find_notes(const VoiceFrames& frames, double step_cost = 0.08);

// Replaces F0 by the notes, with all that a plain singer does and no technique: quick changes of note that
// may overshoot, slow drift, jitter, a faint wobble, and short bumps where the voice starts and stops.
void sing_plainly(const std::vector<SungNote>& notes, const VoiceFrames& frames, Random& random);

// Replaces F0 by the wandering pitch of speech.
void speak(const std::vector<SungNote>& notes, const VoiceFrames& frames, Random& random);

}  // namespace kobushi
