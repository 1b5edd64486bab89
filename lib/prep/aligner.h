#pragma once

#include <vector>

#include "score/phones.h"
#include "stream/utterance.h"

namespace kobushi {

// Phoneme labels for a recording of a score, with no trained model. `written` comes from `phones_of`, and
// `tracks` has mel and f0.
//
// First the notes are found by their pitch, and by what each kind of phoneme sounds like in loudness, voicing
// and hiss; the recording may start elsewhere, and have another tempo or key. Then the boundaries are placed
// by what each phoneme sounds like in this very recording, by how long consonants usually are, and by vowels
// starting near the beat.
std::vector<Label> align_phonemes(const std::vector<Phone>& written, const Utterance& tracks);

}  // namespace kobushi
