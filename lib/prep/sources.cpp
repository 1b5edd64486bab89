#include "prep/sources.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "audio/reader.h"
#include "base/error.h"
#include "base/text.h"
#include "score/read.h"

namespace kobushi {

std::vector<Source> find_sources(const std::string& folder, const std::string& singer) {
  namespace fs = std::filesystem;
  if (!fs::is_directory(folder)) throw Error("{}: is not a folder", folder);
  std::vector<std::string> paths;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink), end;
       entry != end; ++entry) {
    const bool hidden = entry->path().filename().string().starts_with('.');
    if (hidden || entry.depth() >= 8) entry.disable_recursion_pending();
    if (!hidden && !entry->is_directory()) paths.push_back(entry->path());
  }
  std::ranges::sort(paths);

  std::map<std::string, Source> sources;
  for (const std::string& path : paths) {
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

}  // namespace kobushi
