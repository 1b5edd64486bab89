#include "ornament/shapes.h"

#include <algorithm>
#include <bit>
#include <numbers>

#include "base/error.h"
#include "base/numeric.h"
#include "base/text.h"

namespace kobushi {
namespace {

using std::numbers::pi;

// A scoop starts away from the note and a drop ends there, so the pitch gets this long outside the event to
// move.
constexpr double kApproachSeconds = 0.05;
constexpr double kFadeSeconds = 0.04;

const std::vector<std::string>& pitch_techniques() {
  static const std::vector<std::string> names = {"vibrato", "scooping", "drop", "bend", "hiccup"};
  return names;
}

double value_of(const Event& event, const std::string& name, double usual) {
  return event.values.contains(name) ? event.values.at(name) : usual;
}

// From 0 at 0 to 1 at 1, level at both ends.
double ease(double share) { return 0.5 - 0.5 * std::cos(pi * std::clamp(share, 0.0, 1.0)); }

double vibrato_cents(const Event& event, double since, double until) {
  const double rate = value_of(event, "rate", 5.5);
  const double wander = value_of(event, "wander", 0);
  const double cycles = rate * (since + 0.03 * wander * std::sin(4.1 * since + 7 * event.onset));
  const double swell = 1 + wander * std::sin(3.3 * since + 11 * event.onset);
  return value_of(event, "extent", 60) * swell * ease(std::min(since, until) / (2 * kFadeSeconds)) *
         std::sin(2 * pi * cycles);
}

double cents_at(const Event& event, double seconds) {
  const double since = seconds - event.onset;
  const double until = event.offset - seconds;
  const double share = std::clamp(since / std::max(event.offset - event.onset, 1e-6), 0.0, 1.0);
  const double curve = value_of(event, "curve", 1.3);
  if (event.label == "vibrato") return vibrato_cents(event, since, until);
  if (event.label == "scooping")
    return -value_of(event, "depth", 250) * std::pow(1 - ease(0.1 + 0.9 * share), curve) *
           ease(1 + since / kApproachSeconds);
  if (event.label == "drop")
    return -value_of(event, "depth", 350) * std::pow(ease(0.9 * share), curve) *
           ease(1 + until / kApproachSeconds);
  if (event.label == "bend")
    return value_of(event, "depth", 170) *
           std::pow(ease(2 * std::min(share, 1 - share)), value_of(event, "curve", 1));
  return value_of(event, "depth", 600) *
         std::pow(ease(std::min(share / 0.75, (1 - share) / 0.25)), curve);  // hiccup
}

void change_timbre(const Event& event, int64_t frame, double seconds, float& f0, std::span<float> timbre) {
  const double presence = ease(0.5 + std::min(seconds - event.onset, event.offset - seconds) / kFadeSeconds);
  const auto strength = static_cast<float>(presence * value_of(event, "strength", 1));
  const double chance = Random(frame, std::bit_cast<uint64_t>(event.onset)).between(-1, 1);
  if (event.label == "breathy") {
    timbre[kBreathiness] =
        std::lerp(timbre[kBreathiness], std::max(timbre[kBreathiness], 0.F), static_cast<float>(presence)) +
        0.7F * strength;
    timbre[kTilt] += static_cast<float>(presence * value_of(event, "softness", 0.5));
  } else if (event.label == "falsetto") {
    timbre[kTilt] += 1.3F * strength;
  } else if (event.label == "rasp") {
    timbre[kRoughness] += strength * static_cast<float>(0.55 + 0.25 * chance);
    f0 *= static_cast<float>(std::exp2(strength * chance / 50));
  } else if (presence > 0.5 && f0 > 0) {  // vocal fry: slow, uneven pulses
    f0 = static_cast<float>(55 / std::sqrt(std::max(0.3, value_of(event, "strength", 1))) *
                            std::exp2(chance / 2));
  }
}

}  // namespace

bool changes_timbre(const Event& event) { return std::ranges::count(pitch_techniques(), event.label) == 0; }

void check_drawable(const Event& event) {
  const std::vector<std::string> timbres = {"breathy", "falsetto", "rasp", "vocal fry"};
  if (changes_timbre(event) && std::ranges::count(timbres, event.label) == 0) {
    throw Error("cannot sing '{}' at {} s; the techniques are {}, {}", event.label, event.onset,
                join(pitch_techniques(), ", "), join(timbres, ", "));
  }
  for (const auto& [name, low, high] :
       {std::tuple("rate", 0.1, 20.0), {"extent", 0, 1200}, {"depth", -2400, 2400}, {"strength", 0, 3}}) {
    if (const double value = value_of(event, name, low); value < low || value > high) {
      throw Error("the {} of the {} at {} s is {}, but must be from {} to {}", name, event.label, event.onset,
                  value, low, high);
    }
  }
}

void draw(const Event& event, const VoiceFrames& frames) {
  const auto index_at = [&](double seconds) {
    return std::clamp<int64_t>(std::llround(seconds * frames.clock.frame_rate()) - frames.first, 0,
                               std::ssize(frames.f0));
  };
  const bool is_timbre = changes_timbre(event);
  for (int64_t i = index_at(event.onset - 2 * kApproachSeconds);
       i < index_at(event.offset + 2 * kApproachSeconds); ++i) {
    const double seconds = frames.clock.frame_seconds(frames.first + i);
    if (is_timbre) {
      change_timbre(event, frames.first + i, seconds, frames.f0[i],
                    frames.timbre.subspan(i * kTimbreColumns));
    } else {
      frames.f0[i] *= static_cast<float>(std::exp2(cents_at(event, seconds) / 1200));
    }
  }
}

}  // namespace kobushi
