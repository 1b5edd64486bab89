#pragma once

#include <cstdint>
#include <string>

#include <nlohmann/json_fwd.hpp>

namespace kobushi {

// Everything that decides the values of a Mel spectrogram. The defaults are the voice recipe.
// A band is log(max(sum over bins of filter * (|X|^2 + epsilon)^(power / 2), floor)), X from a periodic Hann
// window in the middle of the FFT frame.
struct Recipe {
  int rate = 24000;
  int fft = 2048;
  int window = 1200;
  int hop = 300;
  std::string padding = "center";  // reflection by fft / 2, or for "hop" by (fft - hop) / 2
  int bands = 80;
  double fmin = 80;
  double fmax = 7600;
  std::string scale = "slaney";  // or "htk"
  std::string norm = "slaney";   // filters of equal area, or for "none" of equal height
  int power = 1;                 // 1 for magnitude, 2 for power
  std::string log = "e";         // or "10"
  double floor = 1e-5;
  double epsilon = 0;

  bool operator==(const Recipe&) const = default;

  // Throws, naming a field that is out of range.
  void validate() const;

  int pad() const { return padding == "center" ? fft / 2 : (fft - hop) / 2; }
  int64_t frame_count(int64_t samples) const;
  // The sample at the middle of a frame.
  int64_t frame_center(int64_t frame) const { return frame * hop + fft / 2 - pad(); }
  double frame_seconds(int64_t frame) const { return static_cast<double>(frame_center(frame)) / rate; }
  double frame_rate() const { return static_cast<double>(rate) / hop; }
  // A natural log times this is a log in the recipe's base.
  double log_scale() const;
  // The value of a band in silence.
  float silence() const;
};

void to_json(nlohmann::json& json, const Recipe& recipe);
void from_json(const nlohmann::json& json, Recipe& recipe);

// The factor that turns Mel values made by `given` into those of `wanted`. Only the log base converts
// exactly; any other difference throws, naming the field and both values.
float mel_conversion(const Recipe& given, const Recipe& wanted);

// As "rate=24000 fft=2048 ...".
std::string describe(const Recipe& recipe);

}  // namespace kobushi
