#include "plot/takes.h"

#include <algorithm>
#include <map>

#include "base/error.h"
#include "labels/techniques.h"

namespace kobushi {
namespace {

constexpr size_t kMaxTechniques = 100;

using Events = std::optional<std::vector<Event>>;

// For each utterance.
std::vector<Events> events_in(const std::string& path, const EventReading& reading,
                              const std::vector<Utterance>& utterances) {
  std::vector<Events> events(utterances.size());
  if (path.empty()) return events;
  const std::vector<Recording> recordings = read_events({path}, reading);
  for (size_t i = 0; i < utterances.size(); ++i) {
    const auto own = std::ranges::find(recordings, utterances[i].header.key, &Recording::key);
    if (own != recordings.end()) events[i] = own->events;
  }
  if (std::ranges::any_of(events, &Events::has_value) || recordings.empty()) return events;
  if (recordings.size() > 1 || (recordings[0].named && utterances[0].header.key != "stdin"))
    throw Error("{}: has the recording '{}', but not '{}'", path, recordings[0].key,
                utterances[0].header.key);
  std::ranges::fill(events, recordings[0].events);
  return events;
}

std::string measurements_of(const Event& event) {
  const std::map<std::string, double>& values = event.values;
  if (values.contains("rate") && values.contains("extent"))
    return std::format("{:.1f} Hz ±{:.0f}¢", values.at("rate"), values.at("extent"));
  return values.contains("depth") ? std::format("{:.0f}¢", values.at("depth")) : "";
}

void add_technique_lanes(const Events& events, const Events& reference, std::vector<Lane>& lanes) {
  Spellings spelling;
  std::map<std::string, std::array<std::vector<Label>, 2>> sides;
  for (const int side : {0, 1}) {
    for (const Event& event : (side == 0 ? events : reference).value_or(std::vector<Event>()))
      sides[spelling(event.label)].at(side).push_back(
          {to_ticks(event.onset), to_ticks(event.offset), measurements_of(event)});
  }
  if (sides.size() > kMaxTechniques)
    throw Error("there are more than the limit of {} techniques to draw", kMaxTechniques);
  for (const auto& [name, labels] : sides)
    lanes.push_back({name, labels[0], reference ? std::optional(labels[1]) : std::nullopt});
}

Lane lyrics_of(const Score& score) {
  Lane lane{.name = "lyrics"};
  for (const Note& note : score.notes) {
    if (!note.lyric.empty()) lane.labels.push_back({to_ticks(note.start), to_ticks(note.end), note.lyric});
  }
  return lane;
}

Take take_of(Utterance utterance, const Score& score, Events events, Events reference) {
  Take take{.notes = score.notes};
  if (score.has_lyrics()) take.lanes.push_back(lyrics_of(score));
  for (size_t i = 0; i < utterance.body.labels.size(); ++i) {
    const std::string& name = utterance.header.label_tracks[i];
    const std::vector<Label>& labels = utterance.body.labels[i];
    if (name != kEventTrack) {
      take.lanes.push_back({name, labels});
    } else if (!events || !reference) {
      std::ranges::transform(labels, std::back_inserter((events ? reference : events).emplace()), to_event);
    }
    if (name != "notes" || !score.notes.empty()) continue;
    for (const Label& label : labels) {
      if (const std::optional<double> pitch = parse_pitch(label.text))
        take.notes.push_back({to_seconds(label.start), to_seconds(label.end), *pitch});
    }
  }
  add_technique_lanes(events, reference, take.lanes);
  if (utterance.header.find("mel") && utterance.body.frames > 0)
    take.loudest = std::ranges::max(utterance.track("mel"));
  take.utterance = std::move(utterance);
  return take;
}

}  // namespace

std::vector<Take> takes_of(std::vector<Utterance> utterances, const Overlays& overlays) {
  if (utterances.empty()) throw Error("there is no utterance to draw");
  Score score = overlays.score.empty() ? Score() : read_score(overlays.score, overlays.choice);
  score.transpose(overlays.transpose);
  const std::vector<Events> events = events_in(overlays.events, overlays.reading, utterances);
  const std::vector<Events> references = events_in(overlays.reference, overlays.reading, utterances);
  std::vector<Take> takes;
  for (size_t i = 0; i < utterances.size(); ++i)
    takes.push_back(take_of(std::move(utterances[i]), score, events[i], references[i]));
  return takes;
}

}  // namespace kobushi
