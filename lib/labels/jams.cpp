#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "labels/formats.h"

namespace kobushi {

Recording parse_jams(std::string_view text, const std::string& tier) {
  const Json jams = parse_json(text);
  if (!jams.contains("annotations")) throw Error("is JSON, but not JAMS: it has no annotations");
  Recording recording;
  const Json::json_pointer duration("/file_metadata/duration");
  if (jams.contains(duration) && jams[duration].is_number()) recording.duration = jams[duration];
  std::vector<std::string> others;
  for (const Json& annotation : jams["annotations"]) {
    const std::string name = annotation.at("namespace");
    if (tier.empty() ? !name.starts_with("tag_") && !name.starts_with("segment_") && name != "scaper"
                     : name != tier) {
      others.push_back(name);
      continue;
    }
    for (const Json& item : annotation.at("data")) {
      const Json& value = item.at("value").is_object() ? item["value"].at("label") : item["value"];
      const double onset = item.at("time");
      recording.events.push_back({.onset = onset,
                                  .offset = onset + item.at("duration").get<double>(),
                                  .label = value.is_string() ? value.get<std::string>() : value.dump()});
    }
  }
  if (!others.empty() && others.size() == jams["annotations"].size())
    throw Error("has no annotation of events; choose among {} with --tier", join(others, ", "));
  return recording;
}

std::string jams_text(const Recording& recording) {
  Json data = Json::array();
  double end = recording.duration.value_or(0);
  for (const Event& event : recording.events) {
    data.push_back({{"time", event.onset},
                    {"duration", to_seconds(to_ticks(event.offset - event.onset))},
                    {"value", event.label},
                    {"confidence", nullptr}});
    end = std::max(end, event.offset);
  }
  const Json annotation = {
      {"namespace", "tag_open"},   {"data", data}, {"annotation_metadata", Json::object()},
      {"sandbox", Json::object()}, {"time", 0},    {"duration", end}};
  const Json about = {{"title", recording.key}, {"duration", end}, {"jams_version", "0.3.4"}};
  return dump_json({{"file_metadata", about},
                    {"annotations", Json::array({annotation})},
                    {"sandbox", Json::object()}},
                   2) +
         '\n';
}

}  // namespace kobushi
