// Tracks to technique events. This header needs no LibTorch.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "events/decision.h"
#include "stream/reader.h"
#include "stream/writer.h"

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
  // Throws if an utterance's tracks are not what the detector takes. Returns the factor that converts its
  // Mel.
  float check(const StreamReader& reader, const Header& header) const;
  // Reads the rest of the utterance whose header was just read. `on_scores` gets [frames, classes].
  Recording detect(StreamReader& reader, const Header& header, int threads,
                   const std::function<void(std::span<const float>)>& on_scores = {}) const;

  // Likewise, and writes it with the track "scores", which has a column for every class of the model.
  void write_scores(StreamReader& reader, const Header& header, int threads, StreamWriter& writer) const;

 private:
  std::string command(const std::string& audio) const;

  DetectorOptions options_;
  std::shared_ptr<DetectorNetwork> network_;
  Recipe recipe_;
  bool takes_f0_ = false;
  std::vector<Decision> decisions_;
};

}  // namespace kobushi
