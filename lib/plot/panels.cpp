#include "plot/panels.h"

#include <algorithm>
#include <utility>

#include "base/error.h"
#include "base/numeric.h"
#include "plot/axis.h"
#include "stream/filterbank.h"

namespace kobushi {
namespace {

constexpr double kLeft = 84;
constexpr double kRight = 20;
constexpr double kTitleHeight = 26;
constexpr double kSpectrogramHeight = 200;
constexpr double kPitchHeight = 240;
constexpr double kLaneHeight = 22;
constexpr double kAxisHeight = 30;
constexpr double kGap = 6;
constexpr double kShownNats = 9.2;  // 80 dB of magnitude
constexpr size_t kStrayFrames = 4;
constexpr Colour kSung = 0x1A5FB4;
constexpr Colour kWritten = 0xF6BE7E;  // the score's notes, and the reference
constexpr Colour kFound = 0xA9C8EA;

// From black through purple and orange to pale yellow, for `level` from 0 to 1.
Colour heat(double level) {
  constexpr std::array<Colour, 5> kStops = {0x000004, 0x51127C, 0xB73779, 0xFC8961, 0xFCFDBF};
  const double place = std::clamp(level, 0.0, 0.9999) * (kStops.size() - 1);
  const auto stop = static_cast<size_t>(place);
  return blend(kStops[stop], kStops[stop + 1], place - std::floor(place));
}

// The runs of voiced frames within `time`, as seconds and pitch.
std::vector<std::vector<Point>> voiced_runs(const Utterance& utterance, const Axis& time) {
  if (!utterance.header.find("f0")) return {};
  std::vector<std::vector<Point>> runs(1);
  for (int64_t frame = 0; const float hz : utterance.track("f0")) {
    const double seconds = utterance.header.tracks[0].recipe.frame_seconds(frame++);
    if (hz > 0 && seconds >= time.low && seconds <= time.high) {
      runs.back().push_back({seconds, hz_to_pitch(hz)});
    } else if (!runs.back().empty()) {
      runs.emplace_back();
    }
  }
  return runs;
}

// It holds every note and what is sung, but not stray frames, which are most common where the voice starts
// and stops.
Axis pitch_range(const std::vector<Take>& takes, const Axis& time) {
  std::vector<double> pitches;
  for (const Take& take : takes) {
    std::vector<double> sung;
    for (const std::vector<Point>& run : voiced_runs(take.utterance, time)) {
      for (size_t i = kStrayFrames; i + kStrayFrames < run.size(); ++i) sung.push_back(run[i].y);
    }
    if (!sung.empty()) pitches.insert(pitches.end(), {quantile(sung, 0.002), quantile(sung, 0.998)});
    for (const Note& note : take.notes) {
      if (note.end > time.low && note.start < time.high) pitches.push_back(note.pitch);
    }
  }
  if (pitches.empty()) pitches = {50, 70};
  const auto [low, high] = std::ranges::minmax(pitches);
  return {.low = std::round(std::clamp(low, 2.0, 140.0)) - 2.5,
          .high = std::round(std::clamp(high, 2.0, 140.0)) + 2.5};
}

std::string time_text(double seconds) {
  const double rest = std::fmod(seconds, 60);
  return seconds < 60 ? std::format("{:g} s", seconds)
                      : std::format("{}:{}{:.5g}", std::floor(seconds / 60), rest < 10 ? "0" : "",
                                    std::round(1e4 * rest) / 1e4);
}

bool shows_pitch(const Take& take) { return take.utterance.header.find("f0") || !take.notes.empty(); }

double height_of(const Lane& lane) { return lane.reference ? 1.5 * kLaneHeight : kLaneHeight; }

double height_of(const Take& take) {
  double height = kTitleHeight + (take.utterance.header.find("mel") ? kSpectrogramHeight + kGap : 0) +
                  (shows_pitch(take) ? kPitchHeight + kGap : 0) + kAxisHeight;
  for (const Lane& lane : take.lanes) height += height_of(lane) + kGap;
  return height;
}

// Draws one take from the top down.
class Panel {
 public:
  Panel(Canvas& canvas, const Axis& time, double top) : canvas_(canvas), time_(time), top_(top) {}

  void draw(const Take& take, const Axis& pitches) {
    title(take);
    if (take.utterance.header.find("mel")) spectrogram(take.utterance, take.loudest);
    if (shows_pitch(take)) pitch(take, pitches);
    for (const Lane& each : take.lanes) lane(each);
    for (const double seconds : time_.ticks(70)) {
      canvas_.line({{x_of(seconds), top_ - kGap}, {x_of(seconds), top_}}, kInk);
      canvas_.text(time_text(seconds), {x_of(seconds), top_ + 9}, 0.5);
    }
  }

 private:
  double x_of(double seconds) const { return time_.at(std::clamp(seconds, time_.low, time_.high)); }

  Box next_box(double height) {
    return {time_.from, std::exchange(top_, top_ + height + kGap), time_.to - time_.from, height};
  }

  void caption(const std::string& words, double y) {
    canvas_.text(words, {time_.from - kGap, y}, 1, kLeft - kGap);
  }

  void title(const Take& take) {
    const Box box = next_box(kTitleHeight - kGap);
    const double y = box.centre().y + kGap / 2;
    double right = time_.to;
    if (std::ranges::any_of(take.lanes, [](const Lane& each) { return each.reference.has_value(); })) {
      for (const auto& [name, colour] : {std::pair("estimate", kFound), {"reference", kWritten}}) {
        right -= 90;
        canvas_.fill({right, y - 6, 12, 12}, colour);
        canvas_.text(name, {right + 17, y});
      }
    }
    canvas_.text(take.utterance.header.key, {box.x, y}, 0, right - box.x);
  }

  void spectrogram(const Utterance& utterance, double loudest) {
    const Box box = next_box(kSpectrogramHeight);
    const Recipe& recipe = utterance.header.tracks[utterance.header.require("mel")].recipe;
    const std::span<const float> mel = utterance.track("mel");
    if (mel.empty()) return;
    const double range = kShownNats * recipe.log_scale() * recipe.power;
    const double darkest = std::max<double>(loudest - range, recipe.silence());
    const auto columns = static_cast<int>(box.width);
    std::vector<Colour> pixels(static_cast<size_t>(columns) * recipe.bands, kWhite);
    for (int column = 0; column < columns; ++column) {
      const int64_t frame =
          std::llround(std::lerp(time_.low, time_.high, (column + 0.5) / columns) * recipe.frame_rate());
      for (int band = 0; frame < utterance.body.frames && band < recipe.bands; ++band) {
        pixels[(recipe.bands - 1 - band) * columns + column] =
            heat((mel[frame * recipe.bands + band] - darkest) / range);
      }
    }
    canvas_.image(box, pixels, columns);
    const std::vector<double> edges = band_edges(recipe);
    for (const int hz : {250, 500, 1000, 2000, 4000, 8000, 16000}) {
      const auto band = static_cast<double>(std::ranges::lower_bound(edges, hz) - edges.begin()) - 1;
      if (band > 0 && band < recipe.bands)
        caption(std::format("{} Hz", hz), box.y + box.height * (1 - band / recipe.bands));
    }
  }

  // Over a piano roll.
  void pitch(const Take& take, Axis y) {
    const Box box = next_box(kPitchHeight);
    std::tie(y.from, y.to) = std::pair(box.y + box.height, box.y);
    const double semitone = box.height / (y.high - y.low);
    const std::string_view named = semitone >= 10 ? "CDEFGAB" : semitone >= 4 ? "CEG" : "C";
    for (auto key = static_cast<int>(std::ceil(y.low)); key < y.high; ++key) {
      const std::string name = pitch_name(key);
      canvas_.fill({box.x, y.at(key + 0.5), box.width, semitone}, name[1] == '#' ? 0xEAEAEA : kPaper);
      if (name[1] != '#' && named.find(name[0]) != std::string_view::npos) caption(name, y.at(key));
    }
    for (const Note& note : take.notes) {
      const double width = x_of(note.end) - x_of(note.start);
      if (width > 0)
        canvas_.fill({x_of(note.start), y.at(note.pitch + 0.5), std::max(width - 1, 0.8 * width), semitone},
                     kWritten);
    }
    for (std::vector<Point>& run : voiced_runs(take.utterance, time_)) {
      for (Point& point : run) point = {x_of(point.x), y.at(std::clamp(point.y, y.low, y.high))};
      canvas_.line(run, kSung, 1.5);
    }
  }

  void lane(const Lane& lane) {
    Box box = next_box(height_of(lane));
    canvas_.fill(box, kPaper);
    caption(lane.name, box.centre().y);
    if (lane.reference) {
      box.height /= 2;
      bars(*lane.reference, box, kWritten);
      box.y += box.height;
    }
    bars(lane.labels, box, kFound);
  }

  void bars(const std::vector<Label>& labels, Box box, Colour colour) {
    for (const Label& label : labels) {
      if (to_seconds(label.end) < time_.low || to_seconds(label.start) > time_.high) continue;
      box.x = x_of(to_seconds(label.start));
      box.width = std::max(1.0, x_of(to_seconds(label.end)) - box.x - 1);
      canvas_.fill(box, colour);
      if (box.width > 4 && Lettering(label.text).width() <= box.width + 2)
        canvas_.text(label.text, box.centre(), 0.5);
    }
  }

  Canvas& canvas_;
  Axis time_;
  double top_;
};

Axis time_range(const std::vector<Take>& takes, const PanelOptions& options) {
  double end = 0.01;
  for (const Take& take : takes) {
    end = std::max(end, to_seconds(take.utterance.duration));
    for (const Lane& lane : take.lanes) {
      for (const Label& label : lane.reference.value_or(std::vector<Label>()))
        end = std::max(end, to_seconds(label.end));
    }
  }
  if (end < options.from + 0.001)
    throw UsageError("--from {} is not before the end at {} s", options.from, end);
  return {.low = options.from, .high = options.duration ? options.from + *options.duration : end};
}

}  // namespace

std::string draw_panels(const std::vector<Take>& takes, const PanelOptions& options, const Picture& picture) {
  const size_t columns = std::min<size_t>(options.columns, takes.size());
  const double width = picture.width / static_cast<double>(columns);
  if (width < 2 * kLeft)
    throw UsageError("{} columns need a --width of {} or more", columns,
                     2 * kLeft * static_cast<double>(columns));
  const Axis whole = time_range(takes, options);
  const double span = std::min(whole.high - whole.low, options.wrap.value_or(whole.high));
  const auto panels = takes.size() * static_cast<size_t>(std::ceil((whole.high - whole.low) / span - 1e-9));
  std::vector<double> tops = {0};  // of each row, and then the bottom
  for (size_t i = 0; i < panels && tops.back() <= kMostRows; ++i) {
    if (i % columns == 0) tops.push_back(0);
    tops.back() = std::max(tops.back(), tops[i / columns] + height_of(takes[i % takes.size()]));
  }
  Canvas canvas(picture, tops.back());
  const Axis pitches = pitch_range(takes, whole);
  for (size_t i = 0; i < panels; ++i) {
    const size_t turn = i / takes.size();
    const double start = whole.low + span * static_cast<double>(turn);
    const double left = width * static_cast<double>(i % columns);
    const Axis time{.low = start, .high = start + span, .from = left + kLeft, .to = left + width - kRight};
    Panel(canvas, time, tops[i / columns]).draw(takes[i % takes.size()], pitches);
  }
  return canvas.finish();
}

}  // namespace kobushi
