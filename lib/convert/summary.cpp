#include "convert/summary.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>

#include "base/file_kind.h"
#include "base/text.h"
#include "model/model_file.h"
#include "stream/reader.h"

namespace kobushi {
namespace {

Json utterance_summary(StreamReader& reader, const Header& header) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  int64_t frames = 0;
  std::vector<std::pair<float, float>> ranges(header.tracks.size(), {kInfinity, -kInfinity});
  std::vector<size_t> labels(header.label_tracks.size());
  while (const std::optional<Chunk> chunk = reader.next_chunk()) {
    frames += chunk->frames;
    for (size_t i = 0; i < ranges.size(); ++i) {
      for (const float value : chunk->tracks[i])
        ranges[i] = {std::min(ranges[i].first, value), std::max(ranges[i].second, value)};
    }
    for (size_t i = 0; i < labels.size(); ++i) labels[i] += chunk->labels[i].size();
  }
  Json summary = header;
  summary.update({{"frames", frames}, {"seconds", to_seconds(reader.duration())}});
  for (size_t i = 0; frames > 0 && i < ranges.size(); ++i)
    summary["tracks"][i].update({{"min", ranges[i].first}, {"max", ranges[i].second}});
  for (size_t i = 0; i < labels.size(); ++i)
    summary["label_tracks"][i] = {{"name", header.label_tracks[i]}, {"labels", labels[i]}};
  return summary;
}

Json model_summary(const ModelFile& model) {
  Json summary = model.description();
  std::map<std::string, int64_t> weights;
  for (const auto& [name, tensor] : model.tensors()) {
    weights[name.substr(0, name.find('.'))] +=
        std::reduce(tensor.shape.begin(), tensor.shape.end(), int64_t{1}, std::multiplies());
  }
  summary["weights"] = weights;
  return summary;
}

std::string plain(const Json& value) {
  if (!value.is_structured())
    return printable(value.is_string() ? value.get<std::string>() : dump_json(value));
  std::vector<std::string> parts;
  for (const auto& [name, item] : value.items()) {
    const std::string text = item.is_structured() ? '(' + plain(item) + ')' : plain(item);
    parts.push_back(value.is_object() ? printable(name) + '=' + text : text);
  }
  return join(parts, " ");
}

}  // namespace

Json summarise(Input input) {
  if (file_kind(input) == FileKind::kModel) return model_summary(ModelFile(std::move(input)));
  StreamReader reader(std::move(input));
  Json summary = {{"kind", "stream"}, {"version", kStreamVersion}, {"utterances", Json::array()}};
  while (const std::optional<Header> header = reader.next_header())
    summary["utterances"].push_back(utterance_summary(reader, *header));
  return summary;
}

std::string summary_text(const Json& summary) {
  std::string text;
  if (summary.contains("weights")) {
    for (const auto& [name, value] : summary.items())
      text += std::format("{}: {}\n", printable(name), plain(value));
    return text;
  }
  for (const Json& utterance : summary["utterances"]) {
    text += std::format("{}: {:.3f} s, {} frames\n", plain(utterance["key"]),
                        utterance["seconds"].get<double>(), plain(utterance["frames"]));
    for (const Json& track : utterance["tracks"]) {
      text += std::format("  {}: {} a frame, from {:.4g} to {:.4g}\n", plain(track["name"]),
                          plain(track["width"]), track.value("min", 0.0), track.value("max", 0.0));
      if (track["name"] == "mel" || &track == &utterance["tracks"][0])
        text += std::format("    {}\n", describe(track["recipe"].get<Recipe>()));
    }
    for (const Json& track : utterance["label_tracks"])
      text += std::format("  {}: {} labels\n", plain(track["name"]), plain(track["labels"]));
  }
  return text;
}

}  // namespace kobushi
