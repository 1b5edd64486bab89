// Mean opinion scores from a listening test.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"

namespace kobushi {

class Opinions {
 public:
  // `key` is a table of sample and system.
  explicit Opinions(std::string_view key);

  // A table of listener, sample and rating from 1 to 5. A listener rates a sample once.
  void add(std::string_view ratings);
  // For each system: mos, the half-width of its 95 % interval by Student's t, and the counts.
  Json scores() const;

 private:
  std::map<std::string, std::string> systems_;                   // by sample
  std::map<std::pair<std::string, std::string>, double> given_;  // by listener and sample
};

}  // namespace kobushi
