#include "score/utau.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/error.h"
#include "base/text.h"

namespace kobushi {
namespace {

using std::numbers::pi;

constexpr double kLongestDefaultSlideMs = 160;
constexpr int kPointsPerSlide = 12;
constexpr int kPointsPerCycle = 24;
constexpr double kMostCycles = 1000;

bool is_kana(char32_t letter) {
  return (letter >= U'ぁ' && letter <= U'ー') || (letter >= U'ｦ' && letter <= U'ﾟ');
}

std::optional<std::string> plain_lyric(std::string lyric) {
  lyric.erase(0, lyric.find_first_not_of('?'));
  if (lyric.find('[') != std::string::npos) return lyric;
  if (lyric == "+~" || lyric == "+*") return "";
  std::vector<std::string> words = split(lyric);
  if (words.size() == 2 && words[0].size() == 1 &&
      std::string_view("-*aiueonN").find(words[0]) != std::string_view::npos) {
    lyric = words[1] == "-" ? "R" : words[1];
  }
  const std::string name = lower(lyric.substr(0, lyric.find_first_of("_0123456789")));
  if (lyric.empty() || name == "r" || name == "br" || name == "breath" || lyric == "AP" || lyric == "SP" ||
      lyric.find("息") != std::string::npos || (lyric.starts_with('R') && parse_pitch(lyric.substr(1)))) {
    return std::nullopt;
  }
  const std::u32string letters = code_points(lyric);
  if (!letters.empty() && is_kana(letters[0]))
    return lyric.substr(0, 3 * (std::ranges::find_if_not(letters, is_kana) - letters.begin()));
  const size_t suffix = std::min(lyric.find('_', 1), lyric.find_first_of("ABCDEFG", 1));
  return suffix != std::string::npos && (lyric[suffix] == '_' || parse_pitch(lyric.substr(suffix)))
             ? lyric.substr(0, suffix)
             : lyric;
}

double shaped(UtauNote::Shape shape, double share) {
  if (shape == UtauNote::Shape::kLine) return share;
  if (shape == UtauNote::Shape::kEaseIn) return 1 - std::cos(pi / 2 * share);
  return shape == UtauNote::Shape::kEaseOut ? std::sin(pi / 2 * share) : 0.5 - 0.5 * std::cos(pi * share);
}

Curve drawn_curve(const UtauNote& written) {
  Curve curve;
  for (size_t i = 1; i < written.points.size(); ++i) {
    const UtauNote::Point& from = written.points[i - 1];
    const UtauNote::Point& to = written.points[i];
    for (int step = 0; step <= kPointsPerSlide; ++step) {
      const double share = static_cast<double>(step) / kPointsPerSlide;
      curve.points.push_back(
          {written.note.start + std::lerp(from.ms, to.ms, share) / 1000,
           written.note.pitch + std::lerp(from.tenths, to.tenths, shaped(from.to_next, share)) / 10});
    }
  }
  return curve;
}

Curve vibrato_curve(const UtauNote::Vibrato& vibrato, const Note& note) {
  const double seconds = (note.end - note.start) * std::min(vibrato.length, 100.0) / 100;
  const double cycles = 1000 * seconds / vibrato.period_ms;
  if (!(cycles <= kMostCycles))
    throw Error("{}: a vibrato has more than the limit of {} cycles", note.place, kMostCycles);
  Curve curve{.is_bend = true};
  const int steps = 1 + static_cast<int>(std::max(0.0, cycles) * kPointsPerCycle);
  for (int step = 0; step <= steps; ++step) {
    const double share = static_cast<double>(step) / steps;
    const double fade = std::min({1.0, 100 * share / std::max(vibrato.fade_in, 1e-6),
                                  100 * (1 - share) / std::max(vibrato.fade_out, 1e-6)});
    const double swing = std::sin(2 * pi * (cycles * share + vibrato.phase / 100)) + vibrato.drift / 100;
    curve.points.push_back({note.end - seconds * (1 - share), fade * swing * vibrato.cents / 100});
  }
  return curve;
}

}  // namespace

void add_utau_note(UtauNote written, Score& score) {
  score.length = std::max(score.length, written.note.end);
  const std::optional<std::string> lyric = plain_lyric(written.note.lyric);
  if (!lyric) return;
  written.note.lyric = *lyric;
  std::vector<UtauNote::Point>& points = written.points;
  if (points.size() >= 2) {
    const bool snapped =
        written.snaps && !score.notes.empty() && score.notes.back().end > written.note.start - 1e-6;
    if (snapped) points[0].tenths = 10 * (score.notes.back().pitch - written.note.pitch);
    const bool is_default = points.size() == 2 && points[1].tenths == 0 &&
                            (snapped || points[0].tenths == 0) &&
                            points[1].ms - points[0].ms <= kLongestDefaultSlideMs;
    if (!is_default) score.curves.push_back(drawn_curve(written));
  }
  if (written.vibrato.length > 0 && written.vibrato.period_ms > 0)
    score.curves.push_back(vibrato_curve(written.vibrato, written.note));
  score.notes.push_back(std::move(written.note));
}

}  // namespace kobushi
