#include "convert/convert.h"

#include "base/error.h"
#include "base/file_kind.h"
#include "base/paths.h"
#include "base/text.h"
#include "convert/text_stream.h"
#include "labels/hts.h"
#include "score/formats.h"

namespace kobushi {
namespace {

void write_hts(StreamReader& reader, const Selection& selection, Output& output) {
  const std::string name = selection.track.empty() ? "phonemes" : selection.track;
  for_the_utterance(reader, selection.key, [&](const Header& header) {
    const auto track = header.find_labels(name);
    if (!track) throw Error("{}: utterance '{}' has no {} labels", reader.name(), header.key, name);
    while (const std::optional<Chunk> chunk = reader.next_chunk())
      output.write(phoneme_label_text(chunk->labels[*track]));
  });
}

void copy_utterances(StreamReader reader, const std::string& key, StreamWriter& writer) {
  bool found = false;
  while (const std::optional<Header> header = reader.next_header()) {
    if (!key.empty() && header->key != key) continue;
    found = true;
    writer.begin(*header);
    writer.end(reader.read_rest([&](const Chunk& chunk) { writer.write(chunk); }));
  }
  if (!found) throw Error("{}: has no utterance '{}'", reader.name(), key);
}

void import_text(const Input& input, const std::string& key, const Recipe& recipe, StreamWriter& writer) {
  parse_text_file(input, [&](const std::string& text) {
    if (trim(text).starts_with('{')) return read_json_lines(text, writer);
    for (const Utterance& utterance : parse_frame_table(text, key, recipe)) writer.write(utterance);
  });
}

}  // namespace

std::vector<std::string> conversion_formats() {
  std::vector<std::string> formats = event_formats();
  formats.insert(formats.begin(), {"npy", "lab", "jsonl", "notes"});
  return formats;
}

void convert_events(const std::vector<std::string>& inputs, const Selection& selection, EventReading reading,
                    EventWriter writer) {
  if (reading.tier.empty()) reading.tier = selection.track;
  std::vector<Recording> recordings = read_events(inputs, reading);
  std::erase_if(recordings, [&](const Recording& recording) {
    return !selection.key.empty() && recording.key != selection.key;
  });
  if (recordings.empty() && !selection.key.empty()) throw Error("there is no recording '{}'", selection.key);
  for (const Recording& recording : recordings) writer.write(recording);
  writer.finish();
}

void export_stream(const std::string& input, const std::string& format, const Selection& selection,
                   const std::string& output) {
  StreamReader reader(input);
  Output written(output, format == "npy" ? Output::Content::kBinary : Output::Content::kText);
  if (format == "npy") write_npy(reader, selection, written);
  if (format == "tsv") write_frame_table(reader, selection, written);
  if (format == "lab") write_hts(reader, selection, written);
  if (format == "jsonl") {
    if (!selection.key.empty() || !selection.track.empty())
      throw UsageError("jsonl holds the whole stream, and takes no --key or --track");
    write_json_lines(reader, written);
  }
  written.commit();
}

void import_stream(const std::vector<std::string>& inputs, const Selection& selection, const Recipe& recipe,
                   const std::string& output) {
  StreamWriter writer(output);
  const std::vector<std::string> names = split(selection.track, ", ");
  Utterance arrays{.header = {.key = selection.key.empty() ? key_of(inputs[0]) : selection.key}};
  for (const std::string& path : inputs) {
    Input input(path);
    const FileKind kind = file_kind(input);
    if (kind == FileKind::kNpy) {
      if (names.size() != inputs.size())
        throw UsageError("name the track of each array, as in --track mel,f0");
      const MappedFile file(input);
      at_place(input.name(),
               [&] { add_npy_track(file.bytes(), names[&path - inputs.data()], recipe, arrays); });
    } else if (!names.empty()) {
      throw UsageError("with --to kbs, --track only names arrays, and {} is none", input.name());
    } else if (kind == FileKind::kOther) {
      import_text(input, selection.key.empty() ? key_of(path) : selection.key, recipe, writer);
    } else {
      copy_utterances(StreamReader(std::move(input)), selection.key, writer);
    }
  }
  if (!arrays.header.tracks.empty()) writer.write(arrays);
  writer.finish();
}

void export_notes(const std::string& input, const ScoreChoice& choice, const LyricOptions& lyrics,
                  const std::string& output) {
  const Score score = read_score(input, choice);
  std::vector<std::vector<std::string>> phonemes(score.notes.size());
  if (score.has_lyrics() || !lyrics.syllable.empty())
    phonemes = at_place(input, [&] { return Pronouncer(lyrics)(score); });
  write_file(output, note_table_text(score, phonemes), Output::Content::kText);
}

}  // namespace kobushi
