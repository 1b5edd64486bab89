#pragma once

#include <string>
#include <vector>

#include "prep/sources.h"
#include "score/lyrics.h"
#include "score/phones.h"
#include "stream/utterance.h"

namespace kobushi {

struct CheckedSong {
  std::vector<float> audio;
  Utterance tracks;
  std::vector<Phone> phones;
  std::optional<std::vector<Event>> events;
  std::vector<Label> aligned;  // the phoneme labels, if they had to be made
  bool notes_estimated = false;
  std::vector<std::string> mends;  // where the score was made to agree with the recording
};

// Reads a song's files, makes the labels or the notes if it lacks them, and checks score, labels and
// recording against each other. Throws where they disagree in a way that cannot be mended.
CheckedSong check_song(const Source& source, const Recipe& recipe, const Pronouncer& pronounce);

// For a vocoder alone.
CheckedSong check_audio(const Source& source, const Recipe& recipe);

// For a detector. With `rooms` the recording is first made to sound as if recorded elsewhere, in a way that
// its key decides.
CheckedSong check_labelled_audio(const Source& source, const Recipe& recipe, bool rooms);

}  // namespace kobushi
