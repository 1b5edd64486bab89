#include <unistd.h>

#include "base/error.h"
#include "base/parallel.h"
#include "cli/batch.h"
#include "cli/tool.h"
#include "detector/detector.h"
#include "labels/event_files.h"

namespace kobushi {
namespace {

struct Settings {
  DetectorOptions detector;
  std::string format;
  std::string out_dir;
  bool scores = false;
  bool keep_going = false;
};

cli::Tool describe_tool(Settings& settings) {
  return {
      .name = "crnn-detect",
      .summary = "find singing techniques in a recording's tracks",
      .operands = {.usage = "[STREAM]", .most = 1},
      .description =
          "Runs a detector over windows of 10 s that overlap and are cross-faded, so a recording may have "
          "any length. Silence "
          "has no events. The input should be one voice without accompaniment.\n"
          "--measure adds columns: a vibrato's rate (Hz) and extent (cents from centre to peak), and the "
          "depth (cents) and "
          "length (seconds) of a scoop, drop, bend or hiccup. ornament --events reads them back.",
      .input = "A stream from wav2mel --for detector, or --for the file after --model.",
      .output =
          "A label stream, unless --format or the extension after -o names another format. On a terminal, or "
          "with "
          "--measure, a table. tsv has the columns filename, onset, offset and event_label.",
      .examples = {{"List and measure the techniques",
                    "wav2mel --for detector take.flac | crnn-detect --measure"},
                   {"Score the detector",
                    "wav2mel --for detector take.flac | crnn-detect | seg-eval truth.tsv"}},
      .options = {cli::option("model", settings.detector.model, "MODEL",
                              "a detector file, or the name of a bundled one"),
                  cli::option("classes", settings.detector.classes, "LIST",
                              "all, or names with commas; by default those that the model reports"),
                  cli::option("threshold", settings.detector.threshold, "X",
                              "one threshold for all classes, in place of the tuned ones")
                      .range(0, 1),
                  cli::flag("measure", settings.detector.measure, "measure each pitch technique"),
                  cli::flag("scores", settings.scores,
                            "also put each frame's scores in the stream, as the track scores"),
                  cli::option("format", settings.format, "FORMAT", "the format of the events")
                      .choices(event_formats()),
                  cli::option("out-dir", settings.out_dir, "DIR",
                              "write a file for each utterance into this folder"),
                  cli::device_option(settings.detector.device), cli::keep_going_option(settings.keep_going),
                  cli::threads_option(settings.detector.threads)},
  };
}

void write_scores(const Detector& detector, StreamReader& reader, const std::string& path, int threads,
                  cli::Batch& batch) {
  StreamWriter writer(path);
  while (const std::optional<Header> header = reader.next_header()) {
    if (!batch.attempt([&] { detector.check(reader, *header); })) continue;
    const Header made{.key = header->key, .tracks = {detector.score_track()}, .label_tracks = {kEventTrack}};
    writer.begin(made);
    const Recording recording = detector.detect(reader, *header, threads, [&](std::span<const float> scores) {
      Chunk chunk(made);
      chunk.frames = std::ssize(scores) / made.tracks[0].width;
      chunk.tracks[0].assign(scores.begin(), scores.end());
      writer.write(chunk);
    });
    Chunk events(made);
    for (const Event& event : recording.events) events.labels[0].push_back(to_label(event));
    writer.write(events);
    writer.end(reader.duration());
  }
  writer.finish();
}

void run(const Settings& settings, const cli::Arguments& arguments) {
  const int threads = settings.detector.threads;
  const bool measures = settings.detector.measure;
  const bool for_people = measures || (arguments.output == "-" && settings.out_dir.empty() &&
                                       !settings.scores && isatty(STDOUT_FILENO) != 0);
  const std::string format = !settings.format.empty()
                                 ? settings.format
                                 : event_format_of(arguments.output).value_or(for_people ? "tsv" : "kbs");
  if (settings.scores && (format != "kbs" || !settings.out_dir.empty()))
    throw UsageError("--scores writes one stream; stream-conv makes a table of it");
  const Detector detector(settings.detector);
  StreamReader reader = detector.open(arguments.inputs()[0]);
  cli::Batch batch(settings.keep_going);
  if (settings.scores) {
    write_scores(detector, reader, arguments.output, threads, batch);
    return batch.finish();
  }
  const std::vector<std::string> measured = {"rate", "extent", "depth", "length"};
  EventWriter writer(format, arguments.output, settings.out_dir,
                     measures ? measured : std::vector<std::string>());
  OrderedPool<Recording> short_ones(threads, [&](const Recording& recording) { writer.write(recording); });
  short_ones.finish_after([&] {
    while (const std::optional<Header> header = reader.next_header()) {
      if (!batch.attempt([&] { detector.check(reader, *header); })) continue;
      if (const std::optional<StreamReader> own = reader.split_off_short()) {
        short_ones.submit(
            [&detector, header, from = *own]() mutable { return detector.detect(from, *header, 1); });
      } else {
        short_ones.finish();
        writer.write(detector.detect(reader, *header, threads));
      }
    }
  });
  writer.finish();
  batch.finish();
}

}  // namespace
}  // namespace kobushi

int main(int argc, char** argv) {
  return kobushi::cli::main(argc, argv, kobushi::describe_tool, kobushi::run);
}
