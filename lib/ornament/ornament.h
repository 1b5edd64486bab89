#pragma once

#include <string>
#include <vector>

#include "labels/events.h"
#include "stream/reader.h"
#include "stream/writer.h"

namespace kobushi {

struct OrnamentPlan {
  std::vector<Recording> given;  // events to write; a list that names no recording is for every utterance
  std::vector<std::string> random_classes;  // techniques to add at random
  bool vary = false;                        // first take out the singer's own ornaments, and change the voice
  int seed = 0;
};

// Copies a stream with its F0 edited and the events added as labels. The old F0 goes on as mel_f0, and
// changes of timbre as the track timbre. An utterance with nothing to write keeps its tracks.
void ornament_stream(StreamReader& reader, const OrnamentPlan& plan, StreamWriter& writer);

}  // namespace kobushi
