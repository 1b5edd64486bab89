// Labelled events, as label files hold them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "stream/utterance.h"

namespace kobushi {

// The label track of a stream that holds techniques.
constexpr const char* kEventTrack = "techniques";

// Times stay the doubles that the file spelled, because sed_eval's figures depend on their last bits.
struct Event {
  double onset = 0;  // seconds
  double offset = 0;
  std::string label;
  std::map<std::string, double> values;  // such as a vibrato's rate

  bool operator==(const Event&) const = default;
};

struct Recording {
  std::string key;
  bool named = true;  // false where the key is only the label file's own stem
  std::string singer;
  std::optional<double> duration;
  std::vector<Event> events;
};

// Throws if the times are negative, reversed or past the limit.
void check_times(const Event& event);

// "audio/take.wav" names the recording "take".
std::string recording_key(std::string_view file_name);

// With at least three decimals, and as many more as it needs, up to the seven of a tick.
std::string seconds_text(double seconds);

Label to_label(const Event& event);
Event to_event(const Label& label);

// The names that `Event::values` can have in a file.
const std::vector<std::string>& value_names();

}  // namespace kobushi
