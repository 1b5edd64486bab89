// Joins phoneme labels, which say what was sung and when, to a score, which says on which notes.
#pragma once

#include <vector>

#include "score/phones.h"
#include "stream/utterance.h"

namespace kobushi {

struct Match {
  // The labels with their times, from 0 on and without gaps. A vowel held over several notes is split.
  std::vector<Phone> phones;
  // The straight line that fits best: recording time = offset + stretch * score time.
  double offset = 0;
  double stretch = 1;
  double edited_share = 0;    // of the phonemes that were added, dropped or changed
  double unplaced_share = 0;  // of the notes that start more than 0.25 s from that line

  // Throws if the labels and the lyrics have too little in common.
  void require_same_song() const;
};

// `written` comes from `phones_of`. The labels need not spell the lyrics as the score does: the two sequences
// are aligned by edit distance, first by sound alone and then also by time.
Match match_labels(const std::vector<Phone>& written, const std::vector<Label>& labels);

// For notes without lyrics, which must be on the labels' clock. A note starts with the vowel nearest to it,
// if one is near.
Match match_by_time(const Score& score, const std::vector<Label>& labels);

}  // namespace kobushi
