#include "prep/prepare.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include <fnmatch.h>

#include "audio/wav_writer.h"
#include "base/error.h"
#include "base/keyed_folder.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "corpus/corpus.h"
#include "labels/hts.h"
#include "prep/song_check.h"
#include "prep/summary.h"
#include "score/formats.h"

namespace kobushi {
namespace {

constexpr size_t kValidationEvery = 20;

bool matches(const std::vector<std::string>& patterns, const std::string& key) {
  return std::ranges::any_of(
      patterns, [&](const std::string& pattern) { return fnmatch(pattern.c_str(), key.c_str(), 0) == 0; });
}

// A mistyped pattern would let test songs into training unnoticed.
void require_matches(const std::vector<std::string>& patterns, std::string_view flag,
                     const std::vector<Source>& sources) {
  for (const std::string& pattern : patterns) {
    if (std::ranges::none_of(sources, [&](const Source& source) { return matches({pattern}, source.key); })) {
      throw UsageError("{} '{}' matches no song", flag, pattern);
    }
  }
}

struct Outcome {
  const Source* source;
  std::optional<CheckedSong> song;
  std::string fault;
};

Outcome check(const Source& source, const Recipe& recipe, const PrepareOptions& options,
              const Pronouncer& pronouncer, bool audio_alone) {
  try {
    if (!source.fault.empty()) throw Error("{}", source.fault);
    if (options.for_detector)
      return {.source = &source, .song = check_labelled_audio(source, recipe, options.rooms)};
    return {.source = &source,
            .song = audio_alone ? check_audio(source, recipe) : check_song(source, recipe, pronouncer)};
  } catch (const Error& error) {
    return {.source = &source, .fault = (source.place.empty() ? "" : source.place + ": ") + error.what()};
  }
}

// A detector must work on new voices, so it validates on a whole singer where there are enough; else this is
// empty.
std::string singer_to_validate_on(const std::vector<Source>& sources) {
  std::set<std::string> singers;
  for (const Source& source : sources) {
    if (source.events && !source.audio.empty()) singers.insert(source.singer);
  }
  return singers.size() > 2 ? *singers.rbegin() : "";
}

// A note runs from its beat to the next one's, or to a rest.
std::string note_table_of(const std::vector<Phone>& phones) {
  Score score{.length = phones.back().end};
  std::vector<std::vector<std::string>> phonemes;
  for (size_t i = 0; i < phones.size(); ++i) {
    const Phone& phone = phones[i];
    if (phone.is_rest()) continue;
    if (i == 0 || phones[i - 1].note != phone.note) {
      score.notes.push_back({.start = phone.start, .pitch = phone.pitch});
      phonemes.emplace_back();
    }
    Note& note = score.notes.back();
    if (i > 0 && phones[i - 1].note == phone.note && is_on_beat(phones, i)) {
      if (score.notes.size() > 1 && score.notes.end()[-2].end == note.start)
        score.notes.end()[-2].end = phone.start;
      note.start = phone.start;
    }
    note.end = phone.end;
    phonemes.back().push_back(phone.symbol);
  }
  return note_table_text(score, phonemes);
}

}  // namespace

Json prepare_corpus(std::vector<Source> sources, const Recipe& recipe, const PrepareOptions& options) {
  require_matches(options.exclude, "--exclude", sources);
  const size_t excluded = std::erase_if(
      sources, [&](const Source& source) { return source.is_test || matches(options.exclude, source.key); });
  require_matches(options.validation, "--validation", sources);
  if (sources.empty()) throw Error("found no audio, labels or scores");

  const std::string last_singer = singer_to_validate_on(sources);
  const Pronouncer pronouncer(options.lyrics);
  const bool audio_alone = std::ranges::none_of(
      sources, [](const Source& source) { return source.is_transcribed() || !source.fault.empty(); });
  KeyedFolder saved_labels(options.save_labels);
  KeyedFolder saved_validation(options.save_validation);
  CorpusWriter writer(options.out, recipe);
  Tally tally;
  Json findings = Json::array();
  Progress progress(static_cast<double>(sources.size()));
  OrderedPool<Outcome> pool(options.threads, [&](const Outcome& outcome) {
    const Source& source = *outcome.source;
    const auto note = [&](const char* action, const std::string& cause) {
      findings.push_back(
          {{"song", source.key}, {"singer", source.singer}, {"action", action}, {"cause", cause}});
    };
    progress.advance(1);
    if (!outcome.song) return note("left out", outcome.fault);
    for (const std::string& mend : outcome.song->mends) note("mended", mend);
    const bool by_turn =
        last_singer.empty() ? tally.songs() % kValidationEvery == 2 : source.singer == last_singer;
    const Song song{
        .key = source.key,
        .singer = source.singer,
        .validation = options.validation.empty() ? by_turn : matches(options.validation, source.key),
        .phones = outcome.song->phones,
        .events = outcome.song->events,
        .audio = outcome.song->audio,
        .mel = outcome.song->tracks.track("mel"),
        .f0 = outcome.song->tracks.track("f0")};
    writer.add(song);
    tally.add(song, *outcome.song, recipe);
    if (!options.save_validation.empty() && song.validation && !song.phones.empty()) {
      const std::string stem = saved_validation.claim(song.key, "");
      write_file(stem + ".wav", wav_bytes(song.audio, recipe.rate), Output::Content::kBinary);
      write_file(stem + ".tsv", note_table_of(song.phones), Output::Content::kText);
    }
    if (!options.save_labels.empty() && !outcome.song->aligned.empty()) {
      write_file(saved_labels.claim(source.key, ".lab"), phoneme_label_text(outcome.song->aligned),
                 Output::Content::kText);
    }
  });
  for (const Source& source : sources) {
    pool.submit([&] { return check(source, recipe, options, pronouncer, audio_alone); });
  }
  pool.finish();
  if (tally.training() > 0) writer.finish();
  Json result = tally.summary();
  result.update(
      {{"findings", findings}, {"excluded", excluded}, {"left_out", sources.size() - tally.songs()}});
  return result;
}

}  // namespace kobushi
