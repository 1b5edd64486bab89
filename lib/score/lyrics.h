// From the lyrics of a score to each note's phonemes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/option.h"
#include "score/dictionary.h"
#include "score/score.h"

namespace kobushi {

struct LyricOptions {
  std::string syllable;  // unless empty, sung on every note
  std::string language = "auto";
  std::string dictionary;
};

cli::Options lyric_options(LyricOptions& options);

class Pronouncer {
 public:
  explicit Pronouncer(LyricOptions options = {});

  // A list for each note, which is empty where the note has no syllable of its own. Phonemes in brackets come
  // first, then the dictionary, then kana. Latin letters are romaji, pinyin or English: unless the options
  // say, whichever reads most of the song's words. Throws, naming the place of a syllable that cannot be
  // read.
  std::vector<std::vector<std::string>> operator()(const Score& score) const;

 private:
  LyricOptions options_;
  std::optional<Dictionary> dictionary_;
};

}  // namespace kobushi
