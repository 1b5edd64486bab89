#include <algorithm>

#include "base/error.h"
#include "base/report.h"
#include "base/text.h"
#include "cli/tool.h"
#include "labels/hts.h"
#include "score/lyrics.h"
#include "score/match.h"
#include "score/phonemes.h"
#include "score/read.h"
#include "stream/writer.h"
#include "voice/singer.h"

namespace kobushi {
namespace {

struct Settings {
  SingerOptions voice;
  ScoreChoice choice;
  std::string timing;
  std::string syllable;
  double transpose = 0;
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
      .input = "MusicXML, plain or compressed (.mxl), with lyrics in kana or romaji.",
      .output =
          "A stream with an utterance for each score: the tracks mel, f0 and voicing, and the labels "
          "phonemes and "
          "notes. Time 0 is the start of the score, or with --timing of the label file.",
      .examples = {{"Sing a score", "am-infer song.musicxml | vocode > song.wav"},
                   {"Sing it without words, an octave lower",
                    "am-infer --syllable la --transpose -12 song.musicxml | vocode > song.wav"}},
      .options = {cli::option("model", settings.voice.model, "MODEL",
                              "a voice file, or the name of a bundled one"),
                  cli::option("singer", settings.voice.singer, "NAME",
                              "which of the voice's singers; by default its first"),
                  cli::option("part", settings.choice.part, "NAME",
                              "the part's name, id or number; by default the first with lyrics"),
                  cli::option("timing", settings.timing, "FILE",
                              "take phonemes and their times from this HTS label file"),
                  cli::option("transpose", settings.transpose, "N", "semitones up, or down if negative")
                      .range(-48, 48),
                  cli::option("syllable", settings.syllable, "TEXT",
                              "sing this on every note, in place of the lyrics"),
                  cli::device_option(settings.voice.device), cli::threads_option(settings.voice.threads)},
  };
}

// The score's own phones or, with --timing, the labels' on the score's notes.
std::vector<Phone> read_phones(const std::string& path, const Settings& settings) {
  Score score = read_score(path, settings.choice);
  for (Note& note : score.notes) note.pitch += settings.transpose;
  const std::vector<Phone> written = at_place(path, [&] { return phones_of(score, settings.syllable); });
  if (settings.timing.empty()) return written;
  const std::vector<Label> labels = read_phoneme_labels(settings.timing);
  return at_place(settings.timing, [&] {
    const Match match = match_labels(written, labels);
    if (settings.syllable.empty()) match.require_same_song();
    return match.phones;
  });
}

void run(const Settings& settings, const cli::Arguments& arguments) {
  const std::vector<std::string> paths = arguments.inputs();
  if (!settings.timing.empty() && paths.size() > 1)
    throw UsageError("--timing fits one score, not {}", paths.size());
  if (!settings.syllable.empty() &&
      std::ranges::none_of(lyric_phonemes(settings.syllable).value_or(std::vector<std::string>()),
                           is_nucleus)) {
    throw UsageError("--syllable takes kana or romaji, such as la, not '{}'", settings.syllable);
  }
  StreamWriter writer(arguments.output);
  const Singer singer(settings.voice);
  std::set<std::string> warned;
  for (const std::string& path : paths) {
    std::vector<Phone> phones = read_phones(path, settings);
    std::vector<std::string> changes;
    for (const std::string& change : singer.adapt(phones)) {
      if (warned.insert(change).second) changes.push_back(change);
    }
    if (!changes.empty()) report("the voice lacks some phonemes, and sings " + join(changes, ", "));
    if (settings.timing.empty()) singer.time(phones);
    writer.begin(singer.header(key_of(path)));
    singer.sing(phones, [&](const Chunk& chunk) { writer.write(chunk); });
    writer.end(to_ticks(phones.back().end));
  }
  writer.finish();
}

}  // namespace
}  // namespace kobushi

int main(int argc, char** argv) {
  return kobushi::cli::main(argc, argv, kobushi::describe_tool, kobushi::run);
}
