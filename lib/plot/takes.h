// Utterances with all that is drawn of them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "labels/event_reader.h"
#include "labels/events.h"
#include "score/read.h"

namespace kobushi {

constexpr size_t kMaxTakes = 24;

// What is drawn over the streams' own tracks. Empty names stand for nothing.
struct Overlays {
  std::string events;
  std::string reference;
  EventReading reading;
  std::string score;
  ScoreChoice choice;
  double transpose = 0;
};

// A row under the pitch curve: a label track, or one technique.
struct Lane {
  std::string name;
  std::vector<Label> labels;
  std::optional<std::vector<Label>> reference;
};

struct Take {
  Utterance utterance;
  std::vector<Note> notes;
  std::vector<Lane> lanes;
  double loudest = 0;  // of its Mel values
};

// An utterance's own techniques stand in for whichever of the events and the reference is not given. Label
// files are paired with the utterances by key; one that names no recording, and fits no key, is for all.
std::vector<Take> takes_of(std::vector<Utterance> utterances, const Overlays& overlays);

}  // namespace kobushi
