#include "prep/sources.h"

#include <map>

#include "audio/reader.h"
#include "base/text.h"
#include "labels/techniques.h"
#include "score/read.h"

namespace kobushi {

std::vector<Source> find_sources(const std::string& folder, const std::string& singer) {
  std::map<std::string, Source> sources;
  for (const std::string& path : files_below(folder)) {
    const bool is_audio = has_audio_extension(path);
    const bool is_labels = lower(path).ends_with(".lab");
    if (!is_audio && !is_labels && !has_score_extension(path)) continue;
    std::string key = key_of(path);
    if (is_audio && key.ends_with("_song")) key.resize(key.size() - 5);  // as PJS is published
    Source& source = sources[lower(key)];
    if (is_audio || source.key.empty()) source.key = key;
    source.singer = singer;
    (is_audio ? source.audio : is_labels ? source.labels : source.scores).push_back(path);
  }
  std::vector<Source> found;
  for (auto& [key, source] : sources) found.push_back(std::move(source));
  return found;
}

std::vector<Source> find_labelled_audio(const std::string& folder, const std::vector<std::string>& labels,
                                        const EventReading& reading, const std::string& singer,
                                        const Singers& singers) {
  std::vector<Recording> recordings = read_events(labels.empty() ? std::vector{folder} : labels, reading);
  Spellings().apply(recordings);
  std::map<std::string, Source> sources;
  for (const std::string& path : files_below(folder)) {
    if (has_audio_extension(path)) sources[key_of(path)].audio.push_back(path);
  }
  for (Recording& recording : recordings) {
    Source& source = sources[recording.key];
    source.singer = singer.empty() ? singers.of(recording) : singer;
    source.events = std::move(recording.events);
  }
  std::vector<Source> found;
  for (auto& [key, source] : sources) {
    source.key = key;
    found.push_back(std::move(source));
  }
  return found;
}

}  // namespace kobushi
