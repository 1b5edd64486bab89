// Label files of any format.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/input.h"
#include "base/keyed_folder.h"
#include "cli/option.h"
#include "labels/events.h"
#include "stream/writer.h"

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

std::vector<std::string> event_formats();
// The format that a file's extension stands for, if any.
std::optional<std::string> event_format_of(const std::string& path);

// Writes recordings as they come: into one file, or with `folder` into a file each.
class EventWriter {
 public:
  // `values` are further columns, for the formats that have a header.
  EventWriter(std::string format, const std::string& path, const std::string& folder = "",
              std::vector<std::string> values = {});

  void write(const Recording& recording);
  void finish();

 private:
  void open(const std::string& path);

  std::string format_;
  std::vector<std::string> values_;
  std::optional<KeyedFolder> folder_;
  std::optional<Output> text_;
  std::optional<StreamWriter> stream_;
  std::set<std::string> keys_;
};

}  // namespace kobushi
