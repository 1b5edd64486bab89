#include "base/error.h"
#include "base/parallel.h"
#include "base/paths.h"
#include "base/progress.h"
#include "base/report.h"
#include "base/text.h"
#include "cli/batch.h"
#include "cli/tool.h"
#include "stream/writer.h"
#include "voice/singer.h"

namespace kobushi {
namespace {

constexpr double kShortSeconds = 30;  // such scores are sung side by side, and longer ones phrase by phrase

struct Settings {
  SingerOptions voice;
  SongOptions song;
  bool keep_going = false;
};

cli::Tool describe_tool(Settings& settings) {
  return {
      .name = "am-infer",
      .summary = "sing a score as Mel, F0 and voicing tracks",
      .operands = {.usage = "[SCORE...]", .most = cli::kMany},
      .description =
          "Runs a voice's acoustic model on each score. Vowels land on the beat and consonants lead them, so "
          "the song is as long as the score and never drifts. Every note is sung at its written pitch, also "
          "outside the singer's range. A note without a lyric goes on with the vowel before. A phoneme that "
          "the voice lacks is sung as its nearest.",
      .input =
          "MusicXML (also .mxl), MIDI, UST, USTX, DiffSinger .ds, Sinsy labels, or the table from "
          "stream-conv --to notes. Lyrics are kana, romaji, pinyin, English, words of --dictionary, or "
          "phonemes in brackets, as in [l a]. Pitch bends, vibrato and F0 curves in the score are sung.",
      .output =
          "A stream with an utterance for each score: the tracks mel (from a VISinger, latent), f0 and "
          "voicing, and the labels phonemes and notes. Time 0 is the start of the score, or with --timing of "
          "the label file.",
      .examples = {{"Sing a score", "am-infer song.musicxml | vocode > song.wav"},
                   {"Sing it without words, an octave lower",
                    "am-infer --syllable la --transpose -12 song.musicxml | vocode > song.wav"},
                   {"Hear it while it is computed", "am-infer song.musicxml | vocode | aplay"}},
      .options =
          cli::Options{cli::model_option(settings.voice.model),
                       cli::option("singer", settings.voice.singer, "NAME",
                                   "which of the voice's singers; by default its first"),
                       part_option(settings.song.choice),
                       cli::option("timing", settings.song.timing, "FILE",
                                   "take phonemes and their times from this HTS label file"),
                       transpose_option(settings.song.transpose), cli::device_option(settings.voice.device),
                       cli::keep_going_option(settings.keep_going),
                       cli::threads_option(settings.voice.threads)} +
          lyric_options(settings.song.lyrics),
  };
}

// Each change is reported once, however many scores need it.
void warn_of(const std::set<std::string>& changes, std::set<std::string>& warned) {
  std::vector<std::string> news;
  for (const std::string& change : changes) {
    if (warned.insert(change).second) news.push_back(change);
  }
  if (!news.empty()) report("the voice lacks some phonemes, and sings " + join(news, ", "));
}

Utterance sing_whole(const Singer& singer, const Header& header, const SongPlan& plan) {
  Utterance sung{.header = header, .body = Chunk(header)};
  sung.duration = singer.sing(plan, 1, [&](const Chunk& chunk) { sung.body.append(chunk); });
  return sung;
}

void run(const Settings& settings, const cli::Arguments& arguments) {
  const std::vector<std::string> paths = arguments.inputs();
  if (!settings.song.timing.empty() && paths.size() > 1)
    throw UsageError("--timing fits one score, not {}", paths.size());
  StreamWriter writer(arguments.output);
  const Pronouncer pronouncer(settings.song.lyrics);
  const Singer singer(settings.voice);
  std::set<std::string> warned;
  cli::Batch batch(settings.keep_going);
  Progress progress(static_cast<double>(paths.size()));
  OrderedPool<Utterance> short_ones(settings.voice.threads, [&](const Utterance& sung) {
    writer.write(sung);
    progress.advance(1);
  });
  short_ones.finish_after([&] {
    for (const std::string& path : paths) {
      SongPlan plan;
      if (!batch.attempt([&] { plan = plan_song(path, settings.song, pronouncer); })) continue;
      warn_of(singer.fit(plan), warned);
      const Header header = singer.header(key_of(path));
      if (paths.size() > 1 && plan.seconds() < kShortSeconds) {
        short_ones.submit([&singer, header, plan] { return sing_whole(singer, header, plan); });
        continue;
      }
      short_ones.finish();
      writer.begin(header);
      const double frames = std::max(1.0, plan.seconds() * header.tracks[0].recipe.frame_rate());
      writer.end(singer.sing(plan, settings.voice.threads, [&](const Chunk& chunk) {
        writer.write(chunk);
        progress.advance(static_cast<double>(chunk.frames) / frames);
      }));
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
