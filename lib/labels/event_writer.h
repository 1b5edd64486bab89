// Writing label files of any format.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/keyed_folder.h"
#include "labels/events.h"
#include "stream/writer.h"

namespace kobushi {

std::vector<std::string> event_formats();
// The format that a file's extension stands for, if any.
std::optional<std::string> event_format_of(const std::string& path);

// Writes recordings as they come: into one file, or with `folder` into a file each.
class EventWriter {
 public:
  // `format` is one of `event_formats`, or "json". `values` are further columns, for the formats that have a
  // header.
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
  Json recordings_ = Json::array();  // that wait to be written as JSON
  std::set<std::string> keys_;
};

}  // namespace kobushi
