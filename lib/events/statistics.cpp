#include "events/statistics.h"

#include <algorithm>

#include "base/numeric.h"

namespace kobushi {
namespace {

// Seconds in which at least one event is on.
double covered_seconds(std::vector<Event> events) {
  std::ranges::sort(events, {}, &Event::onset);
  double covered = 0;
  double reached = 0;
  for (const Event& event : events) {
    covered += std::max(0.0, event.offset - std::max(event.onset, reached));
    reached = std::max(reached, event.offset);
  }
  return covered;
}

double share_of(double part, double whole) { return whole > 0 ? part / whole : 0; }

Json spread_of(std::vector<double> lengths, double all_seconds) {
  std::ranges::sort(lengths);
  double seconds = 0;
  for (const double length : lengths) seconds += length;
  Json spread = {{"count", lengths.size()},
                 {"seconds", seconds},
                 {"mean", seconds / static_cast<double>(lengths.size())},
                 {"share", share_of(seconds, all_seconds)}};
  for (const auto& [name, share] :
       {std::pair("min", 0.0), {"q1", 0.25}, {"median", 0.5}, {"q3", 0.75}, {"max", 1.0}}) {
    const double place = share * static_cast<double>(lengths.size() - 1);  // interpolated, as NumPy does
    spread[name] = std::lerp(lengths[static_cast<size_t>(place)],
                             lengths[static_cast<size_t>(std::ceil(place))], place - std::floor(place));
  }
  return spread;
}

}  // namespace

Json technique_statistics(const std::vector<Recording>& recordings, const Singers& singers) {
  std::map<std::string, std::vector<double>> lengths;
  std::map<std::string, std::map<std::string, int>> by_singer;
  double seconds = 0;
  double covered = 0;
  size_t events = 0;
  for (const Recording& recording : recordings) {
    std::map<std::string, int>& counts = by_singer[singers.of(recording)];
    double end = recording.duration.value_or(0);
    for (const Event& event : recording.events) {
      lengths[event.label].push_back(event.offset - event.onset);
      ++counts[event.label];
      end = std::max(end, event.offset);
    }
    seconds += end;
    covered += covered_seconds(recording.events);
    events += recording.events.size();
  }
  Json statistics = {
      {"recordings", recordings.size()},
      {"events", events},
      {"seconds", seconds},
      {"unknown_durations",
       std::ranges::count_if(recordings, [](const Recording& recording) { return !recording.duration; })},
      {"share", share_of(covered, seconds)},
      {"singers", by_singer},
      {"classes", Json::object()}};
  for (const auto& [name, values] : lengths) statistics["classes"][name] = spread_of(values, seconds);
  return statistics;
}

std::vector<std::string> classes_by_count(const Json& statistics) {
  std::vector<std::string> names;
  for (const auto& entry : statistics["classes"].items()) names.push_back(entry.key());
  std::ranges::stable_sort(names, std::greater(), [&](const std::string& name) {
    return statistics["classes"][name].at("count").get<int64_t>();
  });
  return names;
}

}  // namespace kobushi
