#include <filesystem>

#include "base/error.h"
#include "cli/tool.h"
#include "model/recipe_options.h"
#include "prep/prepare.h"
#include "prep/summary.h"

namespace kobushi {
namespace {

struct Settings {
  PrepareOptions prepare;
  RecipeOptions recipe;
  std::vector<std::string> singers;
  std::vector<std::string> labels;
  std::string singer_table;
  EventReading reading;
  bool json = false;
};

cli::Tool describe_tool(Settings& settings) {
  return {
      .name = "corpus-prep",
      .summary = "check a corpus and make a training set of it",
      .operands = {.usage = "DIR...", .least = 1, .most = cli::kMany},
      .description =
          "Matches each song's labelled phonemes to the notes of its score, though the two may spell the "
          "lyrics differently, and checks both against the recording.\n"
          "A song that was sung later or earlier, at another tempo, or in another octave or key than written "
          "is mended: the recording counts. A song is left out when a file is missing or unreadable, when "
          "over 40% of its phonemes differ from the lyrics, when the labels do not fit the audio, or when "
          "the melody is another. The run fails only if no song is left for training.",
      .input =
          "For a voice, a folder for each singer. Opencpop's transcriptions.txt, DiffSinger's "
          "transcriptions.csv and ESPnet's wav.scp are recognised, and their test sets excluded. Otherwise a "
          "song is a recording, HTS labels (.lab) and a score that share a file stem, anywhere below the "
          "folder. Without labels the phonemes are aligned, without a score the notes are estimated, and a "
          "folder of audio alone trains a vocoder.\n"
          "With --for detector, --for crnn or a detector's file: recordings, and technique labels in any "
          "format, as a file for each recording or in tables that name them.",
      .output =
          "The training set in the folder after --out, and a report: a line for each song that was mended or "
          "left out, then a summary.",
      .examples = {{"Prepare a singer's songs, choosing one to validate on and keeping a test song out",
                    "corpus-prep my-songs --out corpus --validation song2 --exclude 'test*'"},
                   {"Prepare recordings and their labels for a detector",
                    "corpus-prep --for detector vocals --labels labels --out techniques"}},
      .options =
          cli::Options{
              cli::option("out", settings.prepare.out, "DIR", "folder for the training set").required(),
              cli::option("validation", settings.prepare.validation, "PATTERN",
                          "songs to validate on, as a shell pattern; by default the third and every 20th "
                          "after it, or for a detector the last of three or more singers"),
              cli::option("exclude", settings.prepare.exclude, "PATTERN",
                          "songs to keep out, such as a test set"),
              cli::option("singer", settings.singers, "NAME",
                          "the singer of each DIR in turn; by default its name"),
              cli::option("labels", settings.labels, "FILE",
                          "a detector's labels, as a file or a folder, if they are not below DIR"),
              singers_option(settings.singer_table),
              cli::option("save-labels", settings.prepare.save_labels, "DIR",
                          "write the phoneme labels that had to be aligned into this folder"),
              cli::option("save-validation", settings.prepare.save_validation, "DIR",
                          "write each validation song into this folder as a WAV, and as a table of notes for "
                          "am-infer"),
              cli::flag("rooms", settings.prepare.rooms,
                        "give each of a detector's recordings a random room, microphone, noise and level"),
              cli::json_option(settings.json), cli::threads_option(settings.prepare.threads)} +
          lyric_options(settings.prepare.lyrics) + event_reading_options(settings.reading) +
          settings.recipe.table(),
  };
}

std::vector<Source> sources_of(const Settings& settings, const std::vector<std::string>& folders) {
  if (!settings.singers.empty() && settings.singers.size() != folders.size()) {
    throw UsageError("give --singer once for each of the {} folders", folders.size());
  }
  const bool for_detector = settings.recipe.for_detector();
  if (!for_detector &&
      (!settings.labels.empty() || !settings.singer_table.empty() || settings.prepare.rooms)) {
    throw UsageError("--labels, --singers and --rooms need --for detector or --for crnn");
  }
  if (!settings.labels.empty() && folders.size() > 1) throw UsageError("--labels fits one folder");
  std::vector<Source> sources;
  for (size_t i = 0; i < folders.size(); ++i) {
    const std::string singer = settings.singers.empty() ? "" : settings.singers[i];
    const std::string folder_name = std::filesystem::weakly_canonical(folders[i]).filename();
    const auto found = for_detector ? find_labelled_audio(folders[i], settings.labels, settings.reading,
                                                          singer, Singers(settings.singer_table))
                                    : find_sources(folders[i], singer.empty() ? folder_name : singer);
    sources.insert(sources.end(), found.begin(), found.end());
  }
  return sources;
}

void run(const Settings& settings, const cli::Arguments& arguments) {
  PrepareOptions options = settings.prepare;
  for (const std::string& folder : arguments.operands) {
    const auto way =
        std::filesystem::proximate(std::filesystem::absolute(options.save_validation + "/."), folder);
    if (!options.save_validation.empty() && *way.begin() != "..")
      throw UsageError("--save-validation must lie outside {}, whose files it could overwrite", folder);
  }
  options.for_detector = settings.recipe.for_detector();
  const Json result =
      prepare_corpus(sources_of(settings, arguments.operands), settings.recipe.recipe(), options);
  cli::write_report(arguments, result, settings.json, preparation_text);
  if (result["training"] == 0) throw Error("no song is left for training, so no training set was written");
}

}  // namespace
}  // namespace kobushi

int main(int argc, char** argv) {
  return kobushi::cli::main(argc, argv, kobushi::describe_tool, kobushi::run);
}
