#include "labels/events.h"

#include <algorithm>

#include "base/error.h"
#include "base/text.h"

namespace kobushi {

void check_times(const Event& event) {
  if (event.onset < 0) throw Error("'{}' starts at {}, before 0", event.label, event.onset);
  if (!(event.offset >= event.onset))
    throw Error("'{}' ends at {}, before it starts at {}", event.label, event.offset, event.onset);
  if (event.offset > to_seconds(kMaxTicks))
    throw Error("'{}' ends past the limit of 100 days; times must be in seconds", event.label);
}

std::string recording_key(std::string_view file_name) {
  static const std::vector<std::string> extensions =
      split(".wav .flac .ogg .opus .mp3 .m4a .aac .aif .aiff .aifc .au .caf .w64 .rf64 .kbs");
  file_name.remove_prefix(file_name.find_last_of("/\\") + 1);
  const size_t dot = file_name.rfind('.');
  const bool has_extension =
      dot != std::string_view::npos && std::ranges::count(extensions, lower(file_name.substr(dot))) > 0;
  return std::string(has_extension ? file_name.substr(0, dot) : file_name);
}

std::string seconds_text(double seconds) {
  std::string text = std::format("{:.7f}", seconds);
  text.resize(std::max(text.find_last_not_of('0') + 1, text.size() - 4));
  return text;
}

Label to_label(const Event& event) {
  return {.start = to_ticks(event.onset), .end = to_ticks(event.offset), .text = event.label};
}

Event to_event(const Label& label) {
  return {.onset = to_seconds(label.start), .offset = to_seconds(label.end), .label = label.text};
}

const std::vector<std::string>& value_names() {
  static const std::vector<std::string> names = {"rate", "extent", "depth", "length", "strength"};
  return names;
}

}  // namespace kobushi
