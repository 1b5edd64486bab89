#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>

#include "base/json.h"

namespace kobushi {

// The folder of one training run, locked for as long as this lives.
class RunFolder {
 public:
  // Takes a folder that is new or empty, or that holds a run with the same `settings`. Any other is refused.
  RunFolder(const std::string& path, const Json& settings);

  static std::string checkpoint_in(const std::filesystem::path& path) {
    return path / "checkpoint.safetensors";
  }
  std::string checkpoint() const { return checkpoint_in(path_); }
  std::string best() const { return path_ / "best.safetensors"; }
  std::string last() const { return path_ / "last.safetensors"; }

  // Throws unless the run at `path` had these `settings` too, in its first `epochs`.
  static void require_same_past(const std::filesystem::path& path, Json settings, int64_t epochs);

 private:
  void claim(const Json& settings) const;

  std::filesystem::path path_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> lock_;
};

}  // namespace kobushi
