#include "detector/detector.h"

#include <algorithm>

#include "base/error.h"
#include "base/file_kind.h"
#include "base/text.h"
#include "detector/scorer.h"
#include "events/measure.h"
#include "labels/techniques.h"
#include "nn/device.h"
#include "nn/folding.h"
#include "nn/weights.h"

namespace kobushi {
namespace {

void choose_classes(std::vector<Decision>& decisions, const std::string& list) {
  if (list.empty()) return;
  std::vector<std::string> known;
  for (Decision& decision : decisions) {
    known.push_back(decision.name);
    decision.reported = list == "all";
  }
  for (const std::string& name : list == "all" ? known : class_list(list)) {
    const auto found = std::ranges::find(known, lower(name), lower);
    if (found == known.end())
      throw UsageError("the model has no class '{}'; it has {}", name, join(known, ", "));
    decisions[found - known.begin()].reported = true;
  }
}

}  // namespace

Detector::Detector(const DetectorOptions& options) : options_(options) {
  const torch::Device device = prepare_to_infer(options.device);
  const ModelFile file = open_model(options.model);
  at_place(file.name(), [&] {
    const Json& config = file.part("detector", "detector");
    recipe_ = file.part("recipe", "recipe");
    decisions_ = file.description().at("classes");
    if (decisions_.empty() || decisions_.size() > kMaxTrackWidth)
      throw Error("a detector has 1 to {} classes", kMaxTrackWidth);
    takes_f0_ = takes_f0(config);
    network_ = make_detector(config, recipe_, std::ssize(decisions_));
    load_tensors(file.tensors(), kDetectorPrefix, weights_of(*network_, kDetectorPrefix));
  });
  network_->eval();
  network_->to(device);
  fold(*network_, "fp32", options.threads);
  choose_classes(decisions_, options.classes);
  for (Decision& decision : decisions_) decision.threshold = options.threshold.value_or(decision.threshold);
}

std::string Detector::command(const std::string& audio) const {
  const std::string model = shell_word(options_.model);
  return std::format("wav2mel --for {}{} {} | crnn-detect{}", model,
                     options_.measure && !takes_f0_ ? " --tracks mel,f0" : "", audio,
                     options_.model == "detector" ? "" : " --model " + model);
}

StreamReader Detector::open(const std::string& path) const {
  Input input(path);
  if (file_kind(input) == FileKind::kAudio)
    throw Error("{}: is audio, not a stream; run: {}", input.name(), command(shell_word(path)));
  return StreamReader(std::move(input));
}

float Detector::check(const StreamReader& reader, const Header& header) const {
  float factor = 1;
  try {
    factor = mel_conversion(header.tracks[header.require("mel")].recipe, recipe_);
    if (takes_f0_ || options_.measure) header.require("f0");
  } catch (const Error& error) {
    throw Error("{}: {}; run: {}", reader.name(), error.what(), command("AUDIO"));
  }
  return factor;
}

Recording Detector::detect(StreamReader& reader, const Header& header, int threads,
                           const std::function<void(std::span<const float>)>& on_scores) const {
  const float factor = check(reader, header);
  EventFinder finder(decisions_, recipe_);
  Scorer scorer(*network_, recipe_, threads, [&](std::span<const float> scores) {
    finder.push(scores);
    if (on_scores) on_scores(scores);
  });
  std::vector<float> whole_f0;
  while (std::optional<Chunk> chunk = reader.next_chunk()) {
    std::vector<float>& mel = chunk->tracks[header.require("mel")];
    for (float& value : mel) value *= factor;
    const std::span<const float> f0 =
        header.find("f0") ? chunk->tracks[header.require("f0")] : std::span<float>();
    scorer.push(mel, f0);
    if (options_.measure) whole_f0.insert(whole_f0.end(), f0.begin(), f0.end());
  }
  scorer.finish();
  const double duration = to_seconds(reader.duration());
  Recording recording{.key = header.key, .duration = duration, .events = finder.finish(duration)};
  for (Event& event : recording.events) measure(event, whole_f0, recipe_);
  return recording;
}

void Detector::write_scores(StreamReader& reader, const Header& header, int threads,
                            StreamWriter& writer) const {
  Track track{.name = "scores", .width = static_cast<int>(decisions_.size()), .recipe = recipe_};
  for (const Decision& decision : decisions_) track.columns.push_back(decision.name);
  const Header made{.key = header.key, .tracks = {track}, .label_tracks = {kEventTrack}};
  writer.begin(made);
  const Recording recording = detect(reader, header, threads, [&](std::span<const float> scores) {
    Chunk chunk(made);
    chunk.frames = std::ssize(scores) / track.width;
    chunk.tracks[0].assign(scores.begin(), scores.end());
    writer.write(chunk);
  });
  Chunk events(made);
  for (const Event& event : recording.events) events.labels[0].push_back(to_label(event));
  writer.write(events);
  writer.end(reader.duration());
}

}  // namespace kobushi
