#include "base/error.h"
#include "base/parallel.h"
#include "base/report.h"
#include "base/text.h"
#include "cli/batch.h"
#include "cli/tool.h"
#include "score/fitting.h"
#include "score/song.h"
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
          "the song is as "
          "long as the score and never drifts. Every note is sung at its written pitch, also outside the "
          "singer's range. "
          "A note without a lyric goes on with the vowel before. A phoneme that the voice lacks is sung as "
          "its nearest.",
      .input =
          "MusicXML (also .mxl), MIDI, UST, USTX, DiffSinger .ds, Sinsy labels, or the table from "
          "stream-conv --to notes. Lyrics are kana, romaji, pinyin, English, words of --dictionary, or "
          "phonemes in brackets, as in [l a]. Pitch bends, vibrato and F0 curves in the score are sung.",
      .output =
          "A stream with an utterance for each score: the tracks mel (from a VISinger, latent), f0 and "
          "voicing, and the labels "
          "phonemes and "
          "notes. Time 0 is the start of the score, or with --timing of the label file.",
      .examples = {{"Sing a score", "am-infer song.musicxml | vocode > song.wav"},
                   {"Sing it without words, an octave lower",
                    "am-infer --syllable la --transpose -12 song.musicxml | vocode > song.wav"}},
      .options =
          cli::Options{
              cli::option("model", settings.voice.model, "MODEL",
                          "a voice file, or the name of a bundled one"),
              cli::option("singer", settings.voice.singer, "NAME",
                          "which of the voice's singers; by default its first"),
              cli::option("part", settings.song.choice.part, "NAME",
                          "the part's name, id or number; by default the first with lyrics"),
              cli::option("timing", settings.song.timing, "FILE",
                          "take phonemes and their times from this HTS label file"),
              cli::option("transpose", settings.song.transpose, "N", "semitones up, or down if negative")
                  .range(-48, 48),
              cli::device_option(settings.voice.device), cli::keep_going_option(settings.keep_going),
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

Utterance sing_whole(const Singer& singer, const Header& header, SongPlan plan) {
  singer.time(plan.phones);
  Utterance sung{.header = header, .body = Chunk(header), .duration = to_ticks(plan.phones.back().end)};
  singer.sing(plan.phones, plan.curves, 1, [&](const Chunk& chunk) { sung.body.append(chunk); });
  return sung;
}

void run(const Settings& settings, const cli::Arguments& arguments) {
  const std::vector<std::string> paths = arguments.inputs();
  const bool timed = !settings.song.timing.empty();
  if (timed && paths.size() > 1) throw UsageError("--timing fits one score, not {}", paths.size());
  StreamWriter writer(arguments.output);
  const Pronouncer pronouncer(settings.song.lyrics);
  const Singer singer(settings.voice);
  std::set<std::string> warned;
  cli::Batch batch(settings.keep_going);
  OrderedPool<Utterance> short_ones(settings.voice.threads,
                                    [&](const Utterance& sung) { writer.write(sung); });
  short_ones.finish_after([&] {
    for (const std::string& path : paths) {
      SongPlan plan;
      if (!batch.attempt([&] { plan = plan_song(path, settings.song, pronouncer); })) continue;
      warn_of(fit_to_inventory(plan.phones, singer.phonemes(), timed), warned);
      const Header header = singer.header(key_of(path));
      if (paths.size() > 1 && plan.phones.back().end < kShortSeconds) {
        short_ones.submit([&singer, header, plan] { return sing_whole(singer, header, plan); });
        continue;
      }
      short_ones.finish();
      if (!timed) singer.time(plan.phones);
      writer.begin(header);
      singer.sing(plan.phones, plan.curves, settings.voice.threads,
                  [&](const Chunk& chunk) { writer.write(chunk); });
      writer.end(to_ticks(plan.phones.back().end));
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
