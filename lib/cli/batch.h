#pragma once

#include <functional>

#include "cli/option.h"

namespace kobushi::cli {

Option keep_going_option(bool& keep_going);

// Work on many inputs. It stops at the first that fails or, with --keep-going, reports each and fails at the
// end.
class Batch {
 public:
  explicit Batch(bool keep_going) : keep_going_(keep_going) {}

  // Returns whether `work` succeeded. It must not have written half of anything when it throws.
  bool attempt(const std::function<void()>& work);
  // Call once the output of the good inputs is committed.
  void finish() const;

 private:
  bool keep_going_;
  int attempts_ = 0;
  int failures_ = 0;
};

}  // namespace kobushi::cli
