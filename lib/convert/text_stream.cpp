#include "convert/text_stream.h"

#include <algorithm>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"

namespace kobushi {
namespace {

std::string frame_line(const Header& header, const Chunk& chunk, int64_t frame) {
  std::string line = R"({"frame":{)";
  for (size_t i = 0; i < header.tracks.size(); ++i) {
    const int64_t width = header.tracks[i].width;
    line += dump_json(header.tracks[i].name) + ":[";
    for (int64_t k = 0; k < width; ++k) line += std::format("{},", chunk.tracks[i][frame * width + k]);
    line.back() = ']';
    line += ',';
  }
  line.back() = '}';
  return line + "}\n";
}

void add_line(const Json& line, Utterance& utterance) {
  if (line.contains("label")) {
    const auto track = utterance.header.find_labels(line["label"].get<std::string>());
    if (!track) throw Error("the utterance has no label track {}", dump_json(line["label"]));
    utterance.body.labels[*track].push_back(
        {.start = line.at("start"), .end = line.at("end"), .text = line.at("text")});
    return;
  }
  ++utterance.body.frames;
  for (size_t i = 0; i < utterance.header.tracks.size(); ++i) {
    const Track& track = utterance.header.tracks[i];
    const Json& values = line.at("frame").at(track.name);
    if (std::cmp_not_equal(values.size(), track.width))
      throw Error("{} has {} values, not {}", track.name, values.size(), track.width);
    for (const Json& value : values) utterance.body.tracks[i].push_back(value);
  }
}

}  // namespace

void write_json_lines(StreamReader& reader, Output& output) {
  while (const std::optional<Header> header = reader.next_header()) {
    output.write(dump_json({{"utterance", *header}}) + '\n');
    while (const std::optional<Chunk> chunk = reader.next_chunk()) {
      for (size_t i = 0; i < chunk->labels.size(); ++i) {
        for (const Label& label : chunk->labels[i]) {
          output.write(dump_json({{"label", header->label_tracks[i]},
                                  {"start", label.start},
                                  {"end", label.end},
                                  {"text", label.text}}) +
                       '\n');
        }
      }
      for (int64_t frame = 0; frame < chunk->frames; ++frame)
        output.write(frame_line(*header, *chunk, frame));
    }
    output.write(dump_json({{"duration", reader.duration()}}) + '\n');
  }
}

void read_json_lines(std::string_view text, StreamWriter& writer) {
  std::optional<Utterance> open;
  for (size_t number = 0; const std::string_view row : lines_of(text)) {
    ++number;
    if (trim(row).empty()) continue;
    at_place(std::format("line {}", number), [&] {
      const Json line = parse_json(row);
      if (line.contains("utterance") == open.has_value())
        throw Error("expected {}", open ? "a duration first" : "an utterance");
      if (!open) {
        const Header header = line["utterance"];
        open = {.header = header, .body = Chunk(header)};
      } else if (line.contains("duration")) {
        open->duration = line["duration"];
        writer.write(*open);
        open.reset();
      } else {
        add_line(line, *open);
      }
    });
  }
  if (open) throw Error("utterance '{}' is cut short: it has no duration line", open->header.key);
}

}  // namespace kobushi
