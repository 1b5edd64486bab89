#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "cli/tool.h"
#include "convert/convert.h"
#include "model/recipe_options.h"

namespace kobushi {
namespace {

struct Settings {
  std::string to;
  Selection selection;
  bool events = false;
  std::string out_dir;
  EventReading reading;
  ScoreChoice choice;
  LyricOptions lyrics;
  RecipeOptions recipe;
};

cli::Tool describe_tool(Settings& settings) {
  return {
      .name = "stream-conv",
      .summary = "convert streams to and from other formats",
      .operands = {.usage = "[FILE...]", .most = cli::kMany},
      .description =
          "npy is one track of one utterance, frames x values in float32. tsv is a table with a row for each "
          "frame: key, time and the tracks' values. lab is a label track as HTS labels, which am-infer "
          "--timing reads. jsonl is the whole stream as text, and converts back without loss. kbs is the "
          "stream itself.\n"
          "csv, audacity, sed-eval, svl, textgrid and jams are formats of events, made from label files of "
          "any format or from a stream's techniques. With --as-events, so are tsv (as DCASE has it) and "
          "kbs.\n"
          "notes is a score as a table of notes and phonemes, to edit and give to am-infer. Where a row has "
          "phonemes they are sung; empty that cell to have its lyric read.\n"
          "Arrays and tables carry no recipe, so on the way into a stream they are given that of --for and "
          "the recipe options. Several arrays become the tracks of one utterance, named in turn by --track.",
      .input =
          "A stream; or, with --to kbs, .npy arrays, a table or JSON lines; or label files and folders of "
          "them; or a score.",
      .output = "The format after --to, or else the one that the extension after -o names.",
      .examples = {{"Save a Mel spectrogram for NumPy",
                    "wav2mel take.flac | stream-conv --to npy --track mel > mel.npy"},
                   {"Sing from arrays",
                    "wav2mel take.flac | stream-conv --track f0 -o f0.npy\nstream-conv --to kbs --track "
                    "mel,f0 mel.npy f0.npy | vocode > out.wav"},
                   {"Turn a TextGrid into a table", "stream-conv --as-events --to tsv take.TextGrid"},
                   {"Turn a table into Audacity's labels", "echo '1;2,5;vibrato' | stream-conv --to audacity",
                    "1.000\t2.500\tvibrato"}},
      .options =
          cli::Options{
              cli::option("to", settings.to, "FORMAT", "the format to write").choices(conversion_formats()),
              cli::option("track", settings.selection.track, "NAME",
                          "the track to write, or the names of arrays with commas")
                  .suggest({"mel", "f0", "voicing", "scores", "phonemes", "notes", "techniques"}),
              cli::option("key", settings.selection.key, "KEY",
                          "the utterance to write, or the key to give a new one"),
              cli::flag("as-events", settings.events, "convert events, not frames"),
              cli::out_dir_option(settings.out_dir), part_option(settings.choice)} +
          event_reading_options(settings.reading) + lyric_options(settings.lyrics) + settings.recipe.table(),
  };
}

void run(const Settings& settings, const cli::Arguments& arguments) {
  const std::string format =
      settings.to.empty() ? event_format_of(arguments.output)
                                .value_or(lower(arguments.output.substr(arguments.output.rfind('.') + 1)))
                          : settings.to;
  if (std::ranges::count(conversion_formats(), format) == 0)
    throw UsageError("--to is required: one of {}", join(conversion_formats(), ", "));
  const bool for_frames_too = format == "tsv" || format == "kbs";
  if (std::ranges::count(event_formats(), format) > 0 && (settings.events || !for_frames_too)) {
    return convert_events(arguments.inputs(), settings.selection, settings.reading,
                          EventWriter(format, arguments.output, settings.out_dir));
  }
  if (settings.events || !settings.out_dir.empty())
    throw UsageError("--as-events and --out-dir need a format of events");
  if (format == "kbs")
    return import_stream(arguments.inputs(), settings.selection, settings.recipe.recipe(), arguments.output);
  if (arguments.operands.size() > 1) throw UsageError("converts one stream; join several with cat");
  if (format == "notes")
    return export_notes(arguments.inputs()[0], settings.choice, settings.lyrics, arguments.output);
  export_stream(arguments.inputs()[0], format, settings.selection, arguments.output);
}

}  // namespace
}  // namespace kobushi

int main(int argc, char** argv) {
  return kobushi::cli::main(argc, argv, kobushi::describe_tool, kobushi::run);
}
