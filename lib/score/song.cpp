#include "score/song.h"

#include "base/error.h"
#include "labels/hts.h"
#include "score/match.h"

namespace kobushi {

SongPlan plan_song(const std::string& path, const SongOptions& options, const Pronouncer& pronounce) {
  Score score = read_score(path, options.choice);
  score.transpose(options.transpose);
  const auto written = [&] { return at_place(path, [&] { return phones_of(score, pronounce(score)); }); };
  if (options.timing.empty()) return {.phones = written(), .curves = score.curves};

  const std::vector<Label> labels = read_phoneme_labels(options.timing);
  const bool by_words = score.has_lyrics() && options.lyrics.syllable.empty();
  const std::vector<Phone> lyrics = by_words ? written() : std::vector<Phone>();
  const Match match = at_place(options.timing, [&] {
    Match found = by_words ? match_labels(lyrics, labels) : match_by_time(score, labels);
    found.require_same_song();
    return found;
  });
  for (Curve& curve : score.curves) {
    for (Curve::Point& point : curve.points) point.seconds = match.offset + match.stretch * point.seconds;
  }
  return {.phones = match.phones, .curves = score.curves, .timed = true};
}

}  // namespace kobushi
