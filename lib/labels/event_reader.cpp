#include "labels/event_reader.h"

#include <algorithm>
#include <filesystem>

#include "base/error.h"
#include "base/file_kind.h"
#include "base/paths.h"
#include "base/progress.h"
#include "base/text.h"
#include "labels/event_writer.h"
#include "labels/formats.h"
#include "stream/reader.h"

namespace kobushi {
namespace {

namespace fs = std::filesystem;

std::vector<Recording> read_stream(StreamReader reader, const std::string& tier) {
  const std::string name = tier.empty() ? kEventTrack : tier;
  std::vector<Recording> recordings;
  while (const std::optional<Header> header = reader.next_header()) {
    const auto track = header->find_labels(name);
    if (!track)
      throw Error("{}: utterance '{}' has no {} labels; crnn-detect makes them", reader.name(), header->key,
                  name);
    Recording& recording =
        recordings.emplace_back(Recording{.key = header->key, .named = header->key != "stdin"});
    while (const std::optional<Chunk> chunk = reader.next_chunk()) {
      for (const Label& label : chunk->labels[*track]) recording.events.push_back(to_event(label));
    }
    recording.duration = to_seconds(reader.duration());
  }
  return recordings;
}

std::vector<Recording> parse_events(std::string_view text, const std::string& tier) {
  const std::string_view start = trim(text);
  if (start.starts_with("File type")) return {parse_textgrid(text, tier)};
  if (start.starts_with('{')) return {parse_jams(text, tier)};
  if (start.starts_with('<')) return {parse_svl(text)};
  return parse_event_table(text);
}

std::vector<std::string> label_files_in(const std::string& folder) {
  std::vector<std::string> paths = files_below(folder);
  std::erase_if(paths, [](const std::string& path) { return !has_label_extension(path); });
  if (paths.empty()) throw Error("{}: holds no label files", folder);
  return paths;
}

}  // namespace

cli::Options event_reading_options(EventReading& reading) {
  return {cli::option("tier", reading.tier, "NAME",
                      "read only this TextGrid tier, JAMS namespace or label track"),
          cli::option("label", reading.label, "NAME", "the label of events that have none")};
}

std::vector<Recording> read_events(Input input, const std::string& key, const EventReading& reading) {
  const FileKind kind = file_kind(input);
  // An empty file is a recording without events, but an empty pipe is a program that failed.
  if (kind == FileKind::kStream || (kind == FileKind::kEmpty && !input.is_regular_file()))
    return read_stream(StreamReader(std::move(input)), reading.tier);
  if (kind != FileKind::kOther && kind != FileKind::kScore && kind != FileKind::kEmpty)
    throw Error("{}: is {}, not labels", input.name(), describe(kind));
  return parse_text_file(std::move(input), [&](const std::string& text) {
    std::vector<Recording> recordings = parse_events(text, reading.tier);
    for (Recording& recording : recordings) {
      recording.named = !recording.key.empty();
      recording.key = recording_key(recording.named ? recording.key : key);
      for (Event& event : recording.events) {
        if (event.label.empty()) event.label = reading.label;
        check_times(event);
      }
    }
    return recordings;
  });
}

std::vector<Recording> read_events(const std::vector<std::string>& paths, const EventReading& reading) {
  std::vector<Recording> all;
  std::map<std::string, std::string> sources;
  std::vector<std::pair<std::string, bool>> files;  // each with whether it was found in a folder
  for (const std::string& path : paths) {
    const bool is_folder = fs::is_directory(path);
    for (const std::string& file : is_folder ? label_files_in(path) : std::vector{path})
      files.emplace_back(file, is_folder);
  }
  Progress progress(static_cast<double>(files.size()));
  for (const auto& [file, in_folder] : files) {
    for (Recording& recording : read_events(Input(file), key_of(file), reading)) {
      if (const auto [first, is_new] = sources.emplace(recording.key, file); !is_new) {
        throw Error("{}: the recording '{}' comes twice, first in {}", file, recording.key, first->second);
      }
      recording.named = recording.named || in_folder;
      all.push_back(std::move(recording));
    }
    progress.advance(1);
  }
  return all;
}

bool has_label_extension(const std::string& path) {
  const std::string name = lower(key_of(path));
  const bool is_about_the_data = name == "readme" || name.starts_with("licen") || name == "singers";
  return !is_about_the_data && event_format_of(path);
}

}  // namespace kobushi
