// What there is of each song, in whichever layout its corpus has.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "labels/event_reader.h"
#include "labels/singers.h"
#include "score/score.h"

namespace kobushi {

struct Source {
  std::string key;
  std::string singer;
  std::string place;     // the line of a table that lists it
  std::string fault;     // why that line cannot be used
  bool is_test = false;  // in the corpus's own test set

  std::vector<std::string> audio;
  std::optional<std::pair<double, double>> segment;  // of the audio, in seconds
  std::vector<std::string> label_files;
  std::vector<std::string> score_files;
  // What a table gives in place of files.
  std::vector<Label> labels;
  std::optional<Score> notes;  // on the labels' clock

  std::optional<std::vector<Event>> events;  // for a detector

  bool is_transcribed() const { return !label_files.empty() || !score_files.empty() || !labels.empty(); }
};

// For a voice. Looks through `folder` and all below it. Where it finds Opencpop's, DiffSinger's or ESPnet's
// tables, they list the songs; otherwise a song is the files that share a stem. `singer` is for songs that
// name none.
std::vector<Source> find_sources(const std::string& folder, const std::string& singer);

// For a detector: the audio below `folder`, with the events of the label files in `labels` or, if that is
// empty, below the same folder. `singer` may be empty, to leave it to `singers`.
std::vector<Source> find_labelled_audio(const std::string& folder, const std::vector<std::string>& labels,
                                        const EventReading& reading, const std::string& singer,
                                        const Singers& singers);

}  // namespace kobushi
