#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <span>
#include <string>

#include "base/json.h"

namespace kobushi {

// A run's figures, as JSON lines and as TensorBoard events.
class RunLog {
 public:
  // Cuts the files back to `sizes`, so that the steps after a checkpoint are not logged twice.
  RunLog(const std::string& folder, const Json& sizes);

  void add(const std::string& phase, int64_t step, const std::map<std::string, double>& figures);
  void add_audio(const std::string& name, int64_t step, std::span<const float> samples, int rate);
  Json sizes() const;

 private:
  void add_event(int64_t step, const std::string& fields);

  std::filesystem::path lines_;
  std::filesystem::path events_;
};

}  // namespace kobushi
