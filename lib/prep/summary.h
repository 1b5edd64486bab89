// What went into a training set.
#pragma once

#include <map>
#include <set>
#include <string>

#include "base/json.h"
#include "corpus/corpus.h"
#include "prep/song_check.h"

namespace kobushi {

class Tally {
 public:
  void add(const Song& song, const CheckedSong& checked, const Recipe& recipe);
  size_t songs() const { return training_ + validation_; }
  size_t training() const { return training_; }
  Json summary() const;

 private:
  size_t training_ = 0;
  size_t validation_ = 0;
  size_t aligned_ = 0;
  size_t estimated_ = 0;
  double seconds_ = 0;
  double lowest_ = 200;
  double highest_ = 0;
  std::map<std::string, int> phonemes_, events_;
  std::set<std::string> singers_;
};

// The result of `prepare_corpus` for people: a line for each song that was mended or left out, then a
// summary.
std::string preparation_text(const Json& result);

}  // namespace kobushi
