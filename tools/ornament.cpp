#include "ornament/ornament.h"

#include "base/error.h"
#include "cli/tool.h"
#include "labels/event_reader.h"
#include "labels/techniques.h"
#include "ornament/shapes.h"

namespace kobushi {
namespace {

struct Settings {
  std::string events;
  EventReading reading;
  bool random = false;
  std::string classes = "vibrato,scooping,drop,bend,hiccup";
  bool vary = false;
  int seed = 0;
};

cli::Tool describe_tool(Settings& settings) {
  return {
      .name = "ornament",
      .summary = "write singing techniques into a stream",
      .operands = {.usage = "[STREAM]", .most = 1},
      .description =
          "Edits F0 for vibrato, scooping, drop, bend and hiccup, and tells the vocoder to simulate breathy, "
          "falsetto, rasp and vocal fry. The source-filter vocoder follows the edit; one that takes no F0 "
          "refuses the stream.\n"
          "A table of events may have the columns rate (Hz; 5.5) and extent (cents from centre to peak; 60) "
          "for a vibrato; depth (cents) for a scoop (250), drop (350), bend (170; negative dips) or hiccup "
          "(600); and strength (1) for the others.\n"
          "--vary is for making a detector's training data, whose labels must be exact. It replaces the "
          "singer's pitch by plainly sung notes, or now and then by speech, and every few seconds changes "
          "range, formants and tone. Keys get -SEED added.",
      .input =
          "A stream with an f0 track, and a label file of any format. Events that name no recording go into "
          "every utterance.",
      .output = "The stream, with f0 edited, the old one as mel_f0, and the events as the labels techniques.",
      .examples =
          {{"Sing with expression",
            "am-infer song.musicxml | ornament --events style.tsv | vocode > song.wav"},
           {"Let it improvise",
            "am-infer song.musicxml | ornament --random --classes vibrato,scooping | vocode > song.wav"}},
      .options = cli::Options{cli::option("events", settings.events, "FILE", "the techniques to write"),
                              cli::flag("random", settings.random,
                                        "add techniques at random, where the notes suit them"),
                              classes_option(settings.classes, "what --random adds"),
                              cli::flag("vary", settings.vary,
                                        "first take out the singer's own ornaments, and vary the voice"),
                              cli::seed_option(settings.seed)} +
                 event_reading_options(settings.reading),
  };
}

void run(const Settings& settings, const cli::Arguments& arguments) {
  if (settings.events.empty() && !settings.random && !settings.vary)
    throw UsageError("give --events FILE or --random");
  if (settings.events == "-" && arguments.inputs()[0] == "-")
    throw UsageError("the events and the stream cannot both be standard input");
  OrnamentPlan plan{.vary = settings.vary, .seed = settings.seed};
  if (settings.random) plan.random_classes = class_list(settings.classes);
  for (const std::string& name : plan.random_classes)
    at_place("--classes", [&] { check_drawable({.label = name}); });
  if (!settings.events.empty()) plan.given = read_events({settings.events}, settings.reading);
  Spellings().apply(plan.given);
  for (const Recording& recording : plan.given) {
    for (const Event& event : recording.events) at_place(settings.events, [&] { check_drawable(event); });
  }
  StreamWriter writer(arguments.output);
  StreamReader reader(arguments.inputs()[0]);
  ornament_stream(reader, plan, writer);
}

}  // namespace
}  // namespace kobushi

int main(int argc, char** argv) {
  return kobushi::cli::main(argc, argv, kobushi::describe_tool, kobushi::run);
}
