#pragma once

#include <string>
#include <vector>

#include "ornament/melody.h"

namespace kobushi {

// Random techniques of `classes` that suit the notes: scoops at their starts, drops at their ends, vibrato on
// long ones, falsetto on high ones. Lengths are log-normal, with the medians and means of the paper's J-POP
// labels, as far as the notes have room. Pitch techniques never overlap each other, nor do those of timbre.
std::vector<Event> improvise(const std::vector<SungNote>& notes, const VoiceFrames& frames,
                             const std::vector<std::string>& classes, Random& random);

}  // namespace kobushi
