// Counting what a detector got right, by segments and by events (Mesaros, Heittola and Virtanen 2016).
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace kobushi {

// An event whose class is a number.
struct Span {
  double onset = 0;
  double offset = 0;
  size_t kind = 0;
};

struct ClassCounts {
  int64_t hits = 0;
  int64_t reference = 0;
  int64_t estimated = 0;

  ClassCounts& operator+=(const ClassCounts& other);
};

struct Counts {
  std::vector<ClassCounts> classes;
  int64_t substitutions = 0;
  int64_t segments = 0;  // of time, in each class

  Counts& operator+=(const Counts& other);
  ClassCounts total() const;
};

struct Scoring {
  double segment = 0.05;
  double collar = 0.2;
  double length_share = 0.5;
  bool onset_only = false;
  // sed_eval's arithmetic: times are divided and subtracted as doubles, where ours are integers.
  bool as_sed_eval = false;
};

// An event switches on every segment that it overlaps; one of no length, the segment that it lies in.
// Only the first `duration` seconds count. Time and memory depend on the events, not on the number of
// segments.
Counts count_segments(std::span<const Span> reference, std::span<const Span> estimate, size_t classes,
                      double duration, const Scoring& scoring);

// A hit is an estimate of the right class whose onset is within the collar, and whose offset is within the
// larger of the collar and `length_share` of the reference's length. As many are paired as can be. Of the
// rest, those that fit in time alone are substitutions.
Counts count_events(std::span<const Span> reference, std::span<const Span> estimate, size_t classes,
                    const Scoring& scoring);

}  // namespace kobushi
