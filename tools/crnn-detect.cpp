#include <unistd.h>

#include "base/error.h"
#include "base/parallel.h"
#include "cli/batch.h"
#include "cli/tool.h"
#include "detector/detector.h"
#include "labels/event_writer.h"
#include "labels/techniques.h"

namespace kobushi {
namespace {

struct Settings {
  DetectorOptions detector;
  std::string format;
  std::string out_dir;
  bool scores = false;
  bool json = false;
  bool keep_going = false;
};

cli::Tool describe_tool(Settings& settings) {
  cli::Option classes =
      classes_option(settings.detector.classes, "report these, not the model's usual ones; all for all");
  classes.usual.emplace_back("all");
  return {
      .name = "crnn-detect",
      .summary = "find singing techniques in a recording's tracks",
      .operands = {.usage = "[STREAM]", .most = 1},
      .description =
          "Runs a detector over windows of 10 s that overlap and are cross-faded, so a recording may have "
          "any length. Silence has no events. The input should be one voice without accompaniment.\n"
          "--measure adds columns: a vibrato's rate (Hz) and extent (cents from centre to peak), and the "
          "depth (cents) and length (seconds) of a scoop, drop, bend or hiccup. ornament --events reads them "
          "back.",
      .input = "A stream from wav2mel --for detector, or --for the file after --model.",
      .output =
          "A label stream, unless --format or the extension after -o names another format. On a terminal, or "
          "with --measure, a table. tsv has the columns filename, onset, offset and event_label. --json "
          "lists recordings, each with its key, duration and events.",
      .examples = {{"List and measure the techniques",
                    "wav2mel --for detector take.flac | crnn-detect --measure"},
                   {"Score the detector",
                    "wav2mel --for detector take.flac | crnn-detect | seg-eval truth.tsv"}},
      .options = {cli::model_option(settings.detector.model), classes,
                  cli::option("threshold", settings.detector.threshold, "X",
                              "one threshold for all classes, in place of the tuned ones")
                      .range(0, 1),
                  cli::flag("measure", settings.detector.measure, "measure each pitch technique"),
                  cli::flag("scores", settings.scores,
                            "also put each frame's scores in the stream, as the track scores"),
                  cli::option("format", settings.format, "FORMAT", "the format of the events")
                      .choices(event_formats()),
                  cli::json_option(settings.json), cli::out_dir_option(settings.out_dir),
                  cli::device_option(settings.detector.device), cli::keep_going_option(settings.keep_going),
                  cli::threads_option(settings.detector.threads)},
  };
}

void run(const Settings& settings, const cli::Arguments& arguments) {
  const int threads = settings.detector.threads;
  const bool measures = settings.detector.measure;
  const bool for_people = measures || (arguments.output == "-" && settings.out_dir.empty() &&
                                       !settings.scores && isatty(STDOUT_FILENO) != 0);
  if (settings.json && !settings.format.empty()) throw UsageError("give --json or --format, not both");
  const std::string asked = settings.json ? "json" : settings.format;
  const std::string format =
      asked.empty() ? event_format_of(arguments.output).value_or(for_people ? "tsv" : "kbs") : asked;
  if (settings.scores && (format != "kbs" || !settings.out_dir.empty()))
    throw UsageError("--scores writes one stream; stream-conv makes a table of it");
  const Detector detector(settings.detector);
  StreamReader reader = detector.open(arguments.inputs()[0]);
  cli::Batch batch(settings.keep_going);
  const auto usable = [&](const Header& header) {
    return batch.attempt([&] { detector.check(reader, header); });
  };
  if (settings.scores) {
    StreamWriter writer(arguments.output);
    while (const std::optional<Header> header = reader.next_header()) {
      if (usable(*header)) detector.write_scores(reader, *header, threads, writer);
    }
    writer.finish();
    return batch.finish();
  }
  const std::vector<std::string> measured = {"rate", "extent", "depth", "length"};
  EventWriter writer(format, arguments.output, settings.out_dir,
                     measures ? measured : std::vector<std::string>());
  OrderedPool<Recording> short_ones(threads, [&](const Recording& recording) { writer.write(recording); });
  short_ones.finish_after([&] {
    while (const std::optional<Header> header = reader.next_header()) {
      if (!usable(*header)) continue;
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
