#include "events/measure.h"

#include <algorithm>

#include "base/numeric.h"

namespace kobushi {
namespace {

constexpr double kSmallestSwingCents = 15;
constexpr double kFastestCentsPerSecond = 30000;  // no voice glides faster

struct Point {
  double seconds;
  double cents;
};

// The top of the parabola through a point and its neighbours.
Point refined(const std::vector<Point>& curve, size_t i) {
  const double rise = curve[i + 1].cents - curve[i - 1].cents;
  const double bow = curve[i - 1].cents - 2 * curve[i].cents + curve[i + 1].cents;
  const double shift = bow == 0 ? 0 : std::clamp(-0.5 * rise / bow, -0.5, 0.5);
  return {curve[i].seconds + shift * (curve[i + 1].seconds - curve[i - 1].seconds) / 2,
          curve[i].cents + 0.25 * rise * shift};
}

std::vector<Point> turning_points(const std::vector<Point>& curve) {
  std::vector<Point> turns;
  size_t highest = 0;
  size_t lowest = 0;
  int direction = 0;
  for (size_t i = 1; i < curve.size(); ++i) {
    if (curve[i].cents > curve[highest].cents) highest = i;
    if (curve[i].cents < curve[lowest].cents) lowest = i;
    const bool falls = direction >= 0 && curve[highest].cents - curve[i].cents > kSmallestSwingCents;
    const bool rises = direction <= 0 && curve[i].cents - curve[lowest].cents > kSmallestSwingCents;
    if (!falls && !rises) continue;
    if (direction != 0) turns.push_back(refined(curve, falls ? highest : lowest));
    direction = falls ? -1 : 1;
    highest = lowest = i;
  }
  return turns;
}

// The longest stretch without a gap or a leap, which leaves out the tracker's stray frames around a
// consonant.
std::vector<Point> main_glide(const std::vector<Point>& curve, double frame_seconds) {
  const auto breaks = [&](const Point& a, const Point& b) {
    return b.seconds - a.seconds > 1.5 * frame_seconds ||
           std::abs(b.cents - a.cents) > kFastestCentsPerSecond * frame_seconds;
  };
  std::span<const Point> longest;
  for (auto first = curve.begin(), end = first; first != curve.end(); first = end) {
    end = std::adjacent_find(first, curve.end(), breaks);
    if (end != curve.end()) ++end;
    if (end - first > std::ssize(longest)) longest = {first, end};
  }
  return {longest.begin(), longest.end()};
}

void measure_vibrato(const std::vector<Point>& curve, std::map<std::string, double>& values) {
  const std::vector<Point> turns = turning_points(curve);
  std::vector<double> periods, swings;
  for (size_t i = 1; i + 1 < turns.size(); ++i) {
    periods.push_back(turns[i + 1].seconds - turns[i - 1].seconds);
    swings.push_back(std::abs(turns[i].cents - (turns[i - 1].cents + turns[i + 1].cents) / 2));
  }
  if (turns.size() == 2) {
    periods = {2 * (turns[1].seconds - turns[0].seconds)};
    swings = {std::abs(turns[1].cents - turns[0].cents)};
  }
  if (!periods.empty()) values = {{"rate", 1 / median(periods)}, {"extent", median(swings) / 2}};
}

}  // namespace

void measure(Event& event, std::span<const float> f0, const Recipe& clock) {
  std::vector<Point> curve;
  for (auto t = static_cast<int64_t>(event.onset * clock.frame_rate());
       t < std::ssize(f0) && clock.frame_seconds(t - 1) <= event.offset; ++t) {
    if (f0[t] > 0) curve.push_back({clock.frame_seconds(t), 100 * hz_to_pitch(f0[t])});
  }
  if (event.label == "vibrato") return measure_vibrato(curve, event.values);
  curve = main_glide(curve, 1 / clock.frame_rate());
  if (curve.size() < 3) return;
  const double lowest = std::ranges::min(curve, {}, &Point::cents).cents;
  double bulge = 0;
  for (const Point& point : curve) {
    const double share =
        (point.seconds - curve.front().seconds) / (curve.back().seconds - curve.front().seconds);
    bulge = std::ranges::max(bulge, point.cents - std::lerp(curve.front().cents, curve.back().cents, share),
                             {}, [](double cents) { return std::abs(cents); });
  }
  const std::map<std::string, double> depths = {{"scooping", curve.back().cents - lowest},
                                                {"drop", curve.front().cents - lowest},
                                                {"bend", bulge},
                                                {"hiccup", bulge}};
  if (depths.contains(event.label))
    event.values = {{"depth", depths.at(event.label)}, {"length", event.offset - event.onset}};
}

}  // namespace kobushi
