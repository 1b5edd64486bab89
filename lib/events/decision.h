// From a detector's frame scores to events.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/json.h"
#include "labels/events.h"

namespace kobushi {

// How one class is decided: frames above the threshold, joined over gaps of up to 50 ms, if that lasts long
// enough.
struct Decision {
  std::string name;
  double threshold = 0.5;
  double min_seconds = 0;
  bool reported = true;  // by default
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Decision, name, threshold, min_seconds, reported)

// Takes scores frame by frame, and keeps only the events.
class EventFinder {
 public:
  EventFinder(std::vector<Decision> decisions, Recipe clock);

  // [frames, classes]
  void push(std::span<const float> scores);
  // The events of the reported classes by onset, none past `duration`.
  std::vector<Event> finish(double duration);

 private:
  struct Run {
    int64_t first = -1;
    int64_t end = -1;
  };

  void close(size_t kind);

  std::vector<Decision> decisions_;
  Recipe clock_;
  std::vector<Run> runs_;
  int64_t frame_ = 0;
  std::vector<Event> events_;
};

struct ScoredRecording {
  std::vector<float> scores;  // [frames, classes]
  std::span<const Event> truth;
};

// Gives each class the threshold and minimum length with the best F on 50 ms segments, and returns those Fs.
// A class that the recordings lack keeps what it has, and gets NaN.
std::vector<double> tune_decisions(std::vector<Decision>& decisions,
                                   const std::vector<ScoredRecording>& recordings, const Recipe& clock);

}  // namespace kobushi
