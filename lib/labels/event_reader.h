// Reading label files of any format.
#pragma once

#include <string>
#include <vector>

#include "base/input.h"
#include "cli/option.h"
#include "labels/events.h"

namespace kobushi {

struct EventReading {
  std::string tier;             // a TextGrid's tier, a JAMS namespace or a stream's label track
  std::string label = "event";  // for events that have none
};

cli::Options event_reading_options(EventReading& reading);

// The format is told by the content. `key` is for a file that names no recording.
std::vector<Recording> read_events(Input input, const std::string& key, const EventReading& reading);

// Files, folders of them, or "-". A recording that comes twice is an error.
std::vector<Recording> read_events(const std::vector<std::string>& paths, const EventReading& reading = {});

bool has_label_extension(const std::string& path);

}  // namespace kobushi
