#include "labels/event_writer.h"

#include <algorithm>
#include <array>

#include "base/error.h"
#include "base/text.h"
#include "labels/formats.h"

namespace kobushi {
namespace {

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

// A report, which no tool reads back.
constexpr Format kJson = {"json", ".json"};

const Format& format_named(std::string_view name) {
  return name == kJson.name ? kJson : *std::ranges::find(kFormats, name, &Format::name);
}

Json json_of(const Recording& recording) {
  Json events = Json::array();
  for (const Event& event : recording.events) {
    events.emplace_back(event.values)
        .update({{"onset", event.onset}, {"offset", event.offset}, {"label", event.label}});
  }
  return {{"key", recording.key}, {"duration", recording.duration.value_or(0)}, {"events", events}};
}

}  // namespace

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
  if (!values_.empty() && format_ != "tsv" && format_ != "csv" && format_ != kJson.name)
    throw UsageError("measurements need the format tsv or csv, or --json");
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
  } else if (format_ == kJson.name) {
    recordings_.push_back(json_of(recording));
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
  if (text_ && format_ == kJson.name)
    text_->write(dump_json({{"recordings", std::exchange(recordings_, Json::array())}}, 2) + '\n');
  if (text_) text_->commit();
  stream_.reset();
  text_.reset();
}

}  // namespace kobushi
