#include <algorithm>
#include <filesystem>

#include "audio/reader.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/paths.h"
#include "base/progress.h"
#include "base/text.h"
#include "cli/batch.h"
#include "cli/tool.h"
#include "dsp/analysis.h"
#include "model/recipe_options.h"
#include "stream/writer.h"

namespace kobushi {
namespace {

struct Settings {
  RecipeOptions recipe;
  std::string tracks;
  int channel = 0;
  int threads = 0;
  bool keep_going = false;
};

cli::Tool describe_tool(Settings& settings) {
  return {
      .name = "wav2mel",
      .summary = "turn audio into Mel, F0 and voicing tracks",
      .operands = {.usage = "[AUDIO...]", .most = cli::kMany},
      .description =
          "Analyses each recording by a recipe, which goes into the stream with the values, so that no model "
          "can be fed the wrong kind of Mel. Channels are averaged and the audio is resampled to the "
          "recipe's rate. Memory does not grow with the length of the audio.\n"
          "The pitch tracker is made for one singing voice from 50 to 1400 Hz. F0 is in Hz, and 0 where "
          "voicing is 0.",
      .input =
          "Any audio that libsndfile reads (WAV, FLAC, Ogg, Opus, MP3, AIFF and more), from files or a pipe. "
          "A pipe is first copied to a nameless file in TMPDIR.",
      .output = "A stream with an utterance for each file, named by the file's stem.",
      .examples = {{"Analyse a recording and sing it again", "wav2mel take.flac | vocode > again.wav"},
                   {"Print the pitch curve", "wav2mel --tracks f0 take.flac | stream-conv --to tsv"},
                   {"Analyse a phone's recording",
                    "ffmpeg -loglevel error -i lesson.m4a -f wav - | wav2mel > lesson.kbs"}},
      .options =
          cli::Options{
              cli::option("tracks", settings.tracks, "LIST",
                          "some of mel, f0 and voicing, with commas; by default what the model takes")
                  .suggest({"mel", "f0", "mel,f0", "mel,f0,voicing"}),
              cli::option("channel", settings.channel, "N",
                          "take this channel, counted from 1; 0 takes the mean of all")
                  .range(0, 1024),
              cli::keep_going_option(settings.keep_going), cli::threads_option(settings.threads)} +
          settings.recipe.table(),
  };
}

std::vector<std::string> chosen_tracks(const Settings& settings) {
  const std::vector<std::string> named = split(lower(settings.tracks), ", ");
  for (const std::string& name : named) {
    if ((name != "mel" && name != "f0" && name != "voicing") || std::ranges::count(named, name) > 1) {
      throw UsageError("--tracks takes mel, f0 and voicing, each at most once, not '{}'", settings.tracks);
    }
  }
  return named.empty() ? settings.recipe.tracks() : named;
}

// Short files are analysed side by side, and a long one in pieces.
bool is_short(const std::string& path) {
  std::error_code no_file;
  return path != "-" && std::filesystem::is_regular_file(path, no_file) &&
         AudioReader(path, 0).is_shorter_than(20);
}

void run(const Settings& settings, const cli::Arguments& arguments) {
  Header header = voice_header("", settings.recipe.recipe(), chosen_tracks(settings));
  const std::vector<std::string> paths = arguments.inputs();
  StreamWriter writer(arguments.output);
  cli::Batch batch(settings.keep_going);
  Progress progress(static_cast<double>(paths.size()));
  OrderedPool<Utterance> short_ones(settings.threads, [&](const Utterance& utterance) {
    writer.write(utterance);
    progress.advance(1);
  });
  short_ones.finish_after([&] {
    for (const std::string& path : paths) {
      // A stream cannot take back an utterance, so to go on after a bad file, it is read through first.
      if (settings.keep_going && std::filesystem::status(path).type() != std::filesystem::file_type::fifo &&
          path != "-" && !batch.attempt([&] { audio_seconds(path, settings.channel); })) {
        continue;
      }
      header.key = key_of(path);

      if (paths.size() > 1 && is_short(path)) {
        short_ones.submit([&, header] {
          const std::vector<float> samples = read_audio(path, header.tracks[0].recipe.rate, settings.channel);
          return at_place(path, [&] { return analyse(header, samples); });
        });
        continue;
      }
      short_ones.finish();
      AudioReader audio(path, header.tracks[0].recipe.rate, settings.channel);
      writer.begin(header);
      Analysis analysis(header, settings.threads, [&](const Chunk& chunk) { writer.write(chunk); });
      double share = 0;
      for (std::vector<float> samples; audio.read(samples); samples.clear()) {
        analysis.push(samples);
        const double before = std::exchange(share, audio.share_read());
        progress.advance(share - before);
      }
      writer.end(at_place(audio.name(), [&] { return analysis.finish(); }));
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
