#include "prep/sources.h"

#include <algorithm>
#include <map>
#include <set>

#include "audio/reader.h"
#include "base/paths.h"
#include "base/text.h"
#include "labels/techniques.h"
#include "prep/tables.h"
#include "score/phonemes.h"
#include "score/read.h"

namespace kobushi {

namespace {

std::vector<Source> sources_by_stem(const std::vector<std::string>& paths) {
  std::map<std::string, Source> sources;
  for (const std::string& path : paths) {
    const bool is_audio = has_audio_extension(path) || lower(path).ends_with(".m4a");
    const bool is_labels = lower(path).ends_with(".lab");
    if (!is_audio && !is_labels && !score_rank(path)) continue;
    std::string key = key_of(path);
    if (is_audio && key.ends_with("_song")) key.resize(key.size() - 5);  // as PJS is published
    Source& source = sources[lower(key)];
    if (is_audio || source.key.empty()) source.key = key;
    (is_audio ? source.audio : is_labels ? source.label_files : source.score_files).push_back(path);
  }
  std::vector<Source> found;
  for (auto& [key, source] : sources) {
    // Of one score in several formats, the richest is kept.
    std::ranges::stable_sort(source.score_files, {}, score_rank);
    if (!source.score_files.empty()) {
      std::erase_if(source.score_files, [best = score_rank(source.score_files[0])](const std::string& path) {
        return score_rank(path) != best;
      });
    }
    found.push_back(std::move(source));
  }
  return found;
}

// The whole corpus shows the language more surely than one line does.
void mark_language(std::vector<Source>& sources) {
  std::vector<std::string> symbols;
  for (const Source& source : sources) {
    for (const Label& label : source.labels) symbols.push_back(label.text);
  }
  kobushi::mark_language(symbols);
  auto symbol = symbols.begin();
  for (Source& source : sources) {
    for (Label& label : source.labels) label.text = *symbol++;
  }
}

}  // namespace

std::vector<Source> find_sources(const std::string& folder, const std::string& singer) {
  const std::map<std::string, std::vector<Source> (*)(const std::filesystem::path&)> readers = {
      {"transcriptions.txt", opencpop_sources},
      {"transcriptions.csv", diffsinger_sources},
      {"wav.scp", espnet_sources}};
  const std::vector<std::string> paths = files_below(folder);
  std::vector<Source> sources;
  // ESPnet lists a song in several folders.
  std::set<std::pair<std::string, std::vector<std::string>>> listed;
  for (const std::filesystem::path path : paths) {
    const auto reader = readers.find(lower(path.filename().string()));
    if (reader == readers.end()) continue;
    for (Source& source : reader->second(path)) {
      if (listed.emplace(source.key, source.audio).second || source.is_test)
        sources.push_back(std::move(source));
    }
  }
  mark_language(sources);
  if (sources.empty()) sources = sources_by_stem(paths);
  std::set<std::string> tests;
  for (const Source& source : sources) {
    if (source.is_test) tests.insert(source.key);
  }
  for (Source& source : sources) {
    if (source.singer.empty()) source.singer = singer;
    source.is_test = tests.contains(source.key);
  }
  return sources;
}

std::vector<Source> find_labelled_audio(const std::string& folder, const std::vector<std::string>& labels,
                                        const EventReading& reading, const std::string& singer,
                                        const Singers& singers) {
  std::vector<Recording> recordings = read_events(labels.empty() ? std::vector{folder} : labels, reading);
  Spellings().apply(recordings);
  std::map<std::string, Source> sources;
  for (const auto& [key, paths] : audio_below(folder)) sources[key].audio = paths;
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
