// A training set: one memory-mapped file in a folder. See kobushi-corpus(5).
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/input.h"
#include "base/json.h"
#include "base/output.h"
#include "labels/events.h"
#include "score/phones.h"
#include "stream/recipe.h"

namespace kobushi {

// A recording with its tracks. The spans point into the corpus file, or into the writer's own memory.
struct Song {
  std::string key;
  std::string singer;
  bool validation = false;
  std::vector<Phone> phones;
  std::optional<std::vector<Event>> events;  // a detector's songs have these, and no phones or audio
  std::span<const float> audio;
  std::span<const float> mel;  // [frames, bands]
  std::span<const float> f0;   // [frames], 0 where unvoiced

  int64_t frames() const { return std::ssize(f0); }
};

// `count` rows of `width` values from row `first` on; rows outside of `values` are `fill`.
std::vector<float> rows_of(std::span<const float> values, int64_t width, int64_t first, int64_t count,
                           float fill = 0);

class Corpus {
 public:
  explicit Corpus(const std::string& folder);

  const Recipe& recipe() const { return recipe_; }
  const std::vector<Song>& songs() const { return songs_; }
  bool has_phones() const { return !songs_.empty() && !songs_[0].phones.empty(); }
  // Differs between corpora that differ.
  const std::string& fingerprint() const { return fingerprint_; }

 private:
  void parse();

  MappedFile file_;
  Recipe recipe_;
  std::vector<Song> songs_;
  std::string fingerprint_;
};

class CorpusWriter {
 public:
  // Makes `folder` if need be. A corpus that is there is replaced at `finish`.
  CorpusWriter(const std::string& folder, const Recipe& recipe);

  void add(const Song& song);
  void finish();

 private:
  Json append(std::span<const float> values);

  Output output_;
  Json index_;
  uint64_t size_ = 0;
  uint64_t hash_ = 0;
};

}  // namespace kobushi
