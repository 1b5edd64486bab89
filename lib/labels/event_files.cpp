#include "labels/event_files.h"

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/error.h"
#include "base/file_kind.h"
#include "base/text.h"
#include "labels/formats.h"
#include "stream/reader.h"

namespace kobushi {
namespace {

namespace fs = std::filesystem;

struct Format {
  std::string_view name;
  std::string_view extension;
  std::string (*one_recording)(const Recording&) = nullptr;  // for formats that hold just one
};

constexpr std::array<Format, 8> kFormats = {{{"kbs", ".kbs"},
                                             {"tsv", ".tsv"},
                                             {"csv", ".csv"},
                                             {"audacity", ".txt", audacity_text},
                                             {"sed-eval", ".ann"},
                                             {"svl", ".svl", svl_text},
                                             {"textgrid", ".TextGrid", textgrid_text},
                                             {"jams", ".jams", jams_text}}};

const Format& format_named(std::string_view name) {
  return *std::ranges::find(kFormats, name, &Format::name);
}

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
  const std::string text = read_text(input);
  return at_place(input.name(), [&] {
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
  for (const std::string& path : paths) {
    const bool is_folder = fs::is_directory(path);
    for (const std::string& file : is_folder ? label_files_in(path) : std::vector{path}) {
      for (Recording& recording : read_events(Input(file), key_of(file), reading)) {
        if (const auto [first, is_new] = sources.emplace(recording.key, file); !is_new) {
          throw Error("{}: the recording '{}' comes twice, first in {}", file, recording.key, first->second);
        }
        recording.named = recording.named || is_folder;
        all.push_back(std::move(recording));
      }
    }
  }
  return all;
}

bool has_label_extension(const std::string& path) {
  const std::string name = lower(key_of(path));
  const bool is_about_the_data = name == "readme" || name.starts_with("licen") || name == "singers";
  return !is_about_the_data && event_format_of(path);
}

std::vector<std::string> event_formats() {
  std::vector<std::string> names(kFormats.size());
  std::ranges::transform(kFormats, names.begin(),
                         [](const Format& format) { return std::string(format.name); });
  return names;
}

std::optional<std::string> event_format_of(const std::string& path) {
  const auto* format = std::ranges::find_if(
      kFormats, [&](const Format& known) { return lower(path).ends_with(lower(known.extension)); });
  return format == kFormats.end() ? std::nullopt : std::optional<std::string>(format->name);
}

EventWriter::EventWriter(std::string format, const std::string& path, const std::string& folder,
                         std::vector<std::string> values)
    : format_(std::move(format)), values_(std::move(values)) {
  if (!values_.empty() && format_ != "tsv" && format_ != "csv")
    throw UsageError("measurements need the format tsv or csv");
  if (folder.empty()) {
    open(path);
  } else {
    if (path != "-") throw UsageError("give -o or --out-dir, not both");
    folder_.emplace(folder);
  }
}

void EventWriter::open(const std::string& path) {
  if (format_ == "kbs") {
    stream_.emplace(path);
    return;
  }
  text_.emplace(path, Output::Content::kText);
  if (format_ == "tsv" || format_ == "csv")
    text_->write(event_table_header(format_ == "tsv" ? '\t' : ',', values_));
}

void EventWriter::write(const Recording& recording) {
  const Format& format = format_named(format_);
  if (!keys_.insert(recording.key).second && format_ != "kbs")
    throw Error("the key '{}' comes twice", recording.key);
  if (folder_) open(folder_->claim(recording.key, std::string(format.extension)));
  if (stream_) {
    Utterance utterance{.header = {.key = recording.key, .label_tracks = {kEventTrack}},
                        .duration = to_ticks(recording.duration.value_or(0))};
    std::vector<Label>& labels = utterance.body.labels.emplace_back();
    for (const Event& event : recording.events)
      utterance.duration = std::max(utterance.duration, labels.emplace_back(to_label(event)).end);
    stream_->write(utterance);
  } else if (format.one_recording != nullptr) {
    if (!folder_ && keys_.size() > 1)
      throw Error("the format {} holds one recording; write several with --out-dir", format_);
    text_->write(format.one_recording(recording));
  } else {
    text_->write(format_ == "sed-eval" ? sed_eval_rows(recording)
                                       : event_table_rows(recording, format_ == "tsv" ? '\t' : ',', values_));
  }
  if (folder_) finish();
}

void EventWriter::finish() {
  if (stream_) stream_->finish();
  if (text_) text_->commit();
  stream_.reset();
  text_.reset();
}

}  // namespace kobushi
