#include "cli/batch.h"

#include "base/error.h"
#include "base/report.h"

namespace kobushi::cli {

Option keep_going_option(bool& keep_going) {
  return flag("keep-going", keep_going, "report a bad input and go on with the rest; still fail at the end");
}

bool Batch::attempt(const std::function<void()>& work) {
  ++attempts_;
  try {
    work();
    return true;
  } catch (const UsageError&) {
    throw;
  } catch (const Error& error) {
    if (!keep_going_) throw;
    report(error.what());
    ++failures_;
    return false;
  }
}

void Batch::finish() const {
  if (failures_ > 0) throw Error("{} of {} inputs failed", failures_, attempts_);
}

}  // namespace kobushi::cli
