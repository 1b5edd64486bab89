#include "events/statistics.h"

#include <algorithm>

#include "base/numeric.h"
#include "base/table.h"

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

std::string statistics_text(const Json& statistics) {
  std::vector<std::string> names;
  for (const auto& entry : statistics["classes"].items()) names.push_back(entry.key());
  std::ranges::stable_sort(names, std::greater(), [&](const std::string& name) {
    return statistics["classes"][name]["count"].get<int64_t>();
  });
  std::vector<std::vector<std::string>> classes = {
      {"technique", "count", "seconds", "mean", "min", "q1", "median", "q3", "max", "share"}};
  for (const std::string& name : names) {
    const Json& spread = statistics["classes"][name];
    std::vector<std::string> row = {name, spread["count"].dump()};
    for (size_t i = 2; i + 1 < classes[0].size(); ++i)
      row.push_back(std::format("{:.2f}", spread[classes[0][i]].get<double>()));
    row.push_back(std::format("{:.1f}%", 100 * spread["share"].get<double>()));
    classes.push_back(std::move(row));
  }
  std::vector<std::vector<std::string>> singers = {names};
  singers[0].insert(singers[0].begin(), "singer");
  for (const auto& [singer, counts] : statistics["singers"].items()) {
    singers.push_back({singer});
    for (const std::string& name : names) singers.back().push_back(std::to_string(counts.value(name, 0)));
  }
  const std::string caveat = statistics["unknown_durations"] == 0
                                 ? ""
                                 : "; recordings of unknown length count to their last event (see --audio)";
  return std::format(
      "{}\n{}\n{} events in {} recordings of {:.1f} s, with a technique in {:.1f}% of the time{}\n",
      align_columns(classes), align_columns(singers), statistics["events"].dump(),
      statistics["recordings"].dump(), statistics["seconds"].get<double>(),
      100 * statistics["share"].get<double>(), caveat);
}

}  // namespace kobushi
