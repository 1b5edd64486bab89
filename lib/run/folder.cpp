#include "run/folder.h"

#include <cerrno>
#include <cstring>

#include <sys/file.h>

#include "base/error.h"
#include "base/output.h"
#include "base/text.h"

namespace kobushi {
namespace {

namespace fs = std::filesystem;

Json stored_settings(const fs::path& folder) {
  return parse_text_file(Input(folder / "settings.json"), parse_json);
}

void require_same(const Json& stored, const Json& settings, std::string_view advice) {
  for (const Json as_stored = parse_json(dump_json(settings));
       const auto& [name, value] : as_stored.items()) {
    const Json before = stored.value(name, Json());
    if (before == value) continue;
    const std::string values =
        value.is_structured() ? "" : std::format(" ({} there, {} here)", dump_json(before), dump_json(value));
    throw Error("holds a run with another {}{}; {}", name, values, advice);
  }
}

}  // namespace

RunFolder::RunFolder(const std::string& path, const Json& settings)
    : path_(path), lock_(nullptr, std::fclose) {
  make_folder(path_);
  at_place(path, [&] {
    lock_.reset(std::fopen(path.c_str(), "r"));
    if (!lock_) throw Error("{}", std::strerror(errno));
    if (flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
      throw Error("another run is training there now");
    claim(settings);
  });
}

void RunFolder::require_same_past(const fs::path& path, Json settings, int64_t epochs) {
  Json stored = stored_settings(path);
  for (Json* each : {&stored, &settings}) {
    std::vector<double> past = each->value("schedule", std::vector<double>());
    past.resize(std::min<size_t>(past.size(), epochs));
    (*each)["schedule"] = past;
  }
  require_same(stored, settings, "a fork may differ only in the p that lies ahead");
}

void RunFolder::claim(const Json& settings) const {
  const fs::path record = path_ / "settings.json";
  std::vector<fs::path> leftovers;
  for (const fs::directory_entry& entry : fs::directory_iterator(path_)) {
    if (is_partial_output(entry)) {
      leftovers.push_back(entry);
    } else if (!fs::exists(record)) {
      throw Error("holds other files; choose a new or empty folder for --out");
    }
  }
  if (fs::exists(record)) {
    require_same(stored_settings(path_), settings, "choose another --out");
    if (!fs::exists(checkpoint()) && fs::exists(best()))
      throw Error("holds a model but no checkpoint to resume; choose another --out");
  } else {
    write_file(record, dump_json(settings, 2) + '\n', Output::Content::kText);
  }
  for (const fs::path& leftover : leftovers) fs::remove(leftover);
}

}  // namespace kobushi
