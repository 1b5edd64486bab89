// Tracks to technique events. This header needs no LibTorch.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "events/decision.h"
#include "stream/reader.h"

namespace kobushi {

class DetectorNetwork;

constexpr const char* kDetectorPrefix = "detector.";

struct DetectorOptions {
  std::string model = "detector";
  std::string classes;  // empty for those that the model reports, "all", or a list
  std::optional<double> threshold;
  bool measure = false;
  std::string device = "auto";
  int threads = 0;
};

class Detector {
 public:
  explicit Detector(const DetectorOptions& options);

  // Opens a stream; given audio, the error has the command that makes one.
  StreamReader open(const std::string& path) const;
  // The track "scores", with a column for every class of the model.
  Track score_track() const;
  // Throws if an utterance's tracks are not what the detector takes. Returns the factor that converts its
  // Mel.
  float check(const StreamReader& reader, const Header& header) const;
  // Reads the rest of the utterance whose header was just read. `on_scores` gets [frames, classes].
  Recording detect(StreamReader& reader, const Header& header, int threads,
                   const std::function<void(std::span<const float>)>& on_scores = {}) const;

 private:
  std::string command(const std::string& audio) const;

  DetectorOptions options_;
  std::shared_ptr<DetectorNetwork> network_;
  Recipe recipe_;
  bool takes_f0_ = false;
  std::vector<Decision> decisions_;
};

}  // namespace kobushi
