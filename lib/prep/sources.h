#pragma once

#include <string>
#include <vector>

#include "labels/event_files.h"
#include "labels/singers.h"

namespace kobushi {

// The files of one song, found by their common stem.
struct Source {
  std::string key;
  std::string singer;
  std::vector<std::string> audio;
  std::vector<std::string> labels;
  std::vector<std::string> scores;
  std::optional<std::vector<Event>> events;
};

// Looks through `folder` and all below it. Sorted by key.
std::vector<Source> find_sources(const std::string& folder, const std::string& singer);

// For a detector: the audio below `folder`, with the events of the label files in `labels` or, if that is
// empty, below the same folder. `singer` may be empty, to leave it to `singers`.
std::vector<Source> find_labelled_audio(const std::string& folder, const std::vector<std::string>& labels,
                                        const EventReading& reading, const std::string& singer,
                                        const Singers& singers);

}  // namespace kobushi
