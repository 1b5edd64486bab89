#include "plot/plot.h"

#include <algorithm>
#include <array>
#include <map>

#include "base/error.h"
#include "base/numeric.h"
#include "labels/events.h"
#include "plot/axis.h"
#include "plot/canvas.h"
#include "score/score.h"
#include "stream/filterbank.h"

namespace kobushi {
namespace {

constexpr double kLeft = 80;
constexpr double kRight = 20;
constexpr double kTitleHeight = 26;
constexpr double kSpectrogramHeight = 220;
constexpr double kPitchHeight = 180;
constexpr double kLaneHeight = 22;
constexpr double kAxisHeight = 30;
constexpr double kGap = 6;
constexpr double kShownNats = 9.2;  // 80 dB of magnitude

// From black through purple and orange to pale yellow, for `level` from 0 to 1.
Colour heat(double level) {
  constexpr std::array<Colour, 5> kStops = {0x000004, 0x51127C, 0xB73779, 0xFC8961, 0xFCFDBF};
  const double place = std::clamp(level, 0.0, 0.9999) * (kStops.size() - 1);
  const auto stop = static_cast<size_t>(place);
  Colour colour = 0;
  for (const int shift : {0, 8, 16}) {
    colour |= static_cast<Colour>(std::lerp(kStops[stop] >> shift & 0xFF, kStops[stop + 1] >> shift & 0xFF,
                                            place - std::floor(place)))
              << shift;
  }
  return colour;
}

using Lane = std::pair<std::string, std::vector<Label>>;

// One for each label track, but techniques overlap, so each of those has its own.
std::vector<Lane> lanes_of(const Utterance& utterance) {
  std::vector<Lane> lanes;
  std::map<std::string, std::vector<Label>> techniques;
  for (size_t i = 0; i < utterance.body.labels.size(); ++i) {
    if (utterance.header.label_tracks[i] != kEventTrack) {
      lanes.emplace_back(utterance.header.label_tracks[i], utterance.body.labels[i]);
      continue;
    }
    for (const Label& label : utterance.body.labels[i])
      techniques[label.text].push_back({.start = label.start, .end = label.end});
  }
  lanes.insert(lanes.end(), techniques.begin(), techniques.end());
  return lanes;
}

// Draws panels from the top down.
class Page {
 public:
  Page(Canvas& canvas, const PlotOptions& options)
      : canvas_(canvas), options_(options), width_(options.width - kLeft - kRight) {}

  static double height_of(const Utterance& utterance) {
    const Header& header = utterance.header;
    return kTitleHeight + (header.find("mel") ? kSpectrogramHeight + kGap : 0) +
           (header.find("f0") ? kPitchHeight + kGap : 0) +
           static_cast<double>(lanes_of(utterance).size()) * (kLaneHeight + kGap) + kAxisHeight;
  }

  void panel(const Utterance& utterance) {
    canvas_.text(utterance.header.key, {kLeft, top_ + kTitleHeight / 2});
    top_ += kTitleHeight;
    if (utterance.header.find("mel")) spectrogram(utterance);
    if (utterance.header.find("f0")) pitch(utterance);
    for (const auto& [name, labels] : lanes_of(utterance)) lane(name, labels);
    time_axis();
  }

 private:
  double x_of(double seconds) const {
    return kLeft + width_ * std::clamp((seconds - options_.from) / (options_.to - options_.from), 0.0, 1.0);
  }

  Box next_box(double height) {
    return {.x = kLeft, .y = std::exchange(top_, top_ + height + kGap), .width = width_, .height = height};
  }

  void spectrogram(const Utterance& utterance) {
    const Box box = next_box(kSpectrogramHeight);
    const Recipe& recipe = utterance.header.tracks[utterance.header.require("mel")].recipe;
    const std::span<const float> mel = utterance.track("mel");
    if (mel.empty()) return;
    const double range = kShownNats * recipe.log_scale() * recipe.power;
    const double darkest = std::max<double>(std::ranges::max(mel) - range, recipe.silence());
    const auto columns = static_cast<int>(width_);
    std::vector<Colour> pixels(static_cast<size_t>(columns) * recipe.bands, 0xFFFFFF);
    for (int column = 0; column < columns; ++column) {
      const int64_t frame =
          std::llround(std::lerp(options_.from, options_.to, (column + 0.5) / columns) * recipe.frame_rate());
      for (int band = 0; frame < utterance.body.frames && band < recipe.bands; ++band) {
        pixels[(recipe.bands - 1 - band) * columns + column] =
            heat((mel[frame * recipe.bands + band] - darkest) / range);
      }
    }
    canvas_.image(box, std::move(pixels), columns);
    const std::vector<double> edges = band_edges(recipe);
    for (const int hz : {250, 500, 1000, 2000, 4000, 8000, 16000}) {
      const auto band = static_cast<double>(std::ranges::lower_bound(edges, hz) - edges.begin()) - 1;
      if (band > 0 && band < recipe.bands)
        canvas_.text(std::format("{} Hz", hz), {kLeft - kGap, box.y + box.height * (1 - band / recipe.bands)},
                     1);
    }
  }

  void pitch(const Utterance& utterance) {
    const Box box = next_box(kPitchHeight);
    const Recipe& recipe = utterance.header.tracks[0].recipe;
    std::vector<std::vector<Point>> runs(1);  // of voiced frames: x and pitch
    std::vector<double> pitches;
    for (int64_t frame = 0; const float hz : utterance.track("f0")) {
      const double seconds = recipe.frame_seconds(frame++);
      if (hz > 0 && seconds >= options_.from && seconds <= options_.to) {
        runs.back().push_back({x_of(seconds), pitches.emplace_back(std::clamp(hz_to_pitch(hz), 0.0, 140.0))});
      } else if (!runs.back().empty()) {
        runs.emplace_back();
      }
    }
    const int low = pitches.empty() ? 48 : static_cast<int>(quantile(pitches, 0.005)) - 2;
    const int high = pitches.empty() ? 72 : static_cast<int>(quantile(pitches, 0.995)) + 3;
    const auto y_of = [&](double value) {
      return box.y + box.height * std::clamp((high - value) / (high - low), 0.0, 1.0);
    };
    canvas_.fill(box, 0xF7F7F7);
    std::map<std::string, int> shown;
    for (int note = low + 1; note < high; ++note) {
      shown[pitch_name(note)] = note;
      if (note % (1 + (high - low) / 13) != 0) continue;
      canvas_.line({{kLeft, y_of(note)}, {kLeft + width_, y_of(note)}}, 0xE0E0E0);
      canvas_.text(pitch_name(note), {kLeft - kGap, y_of(note)}, 1);
    }
    if (const auto notes = utterance.header.find_labels("notes")) {
      for (const Label& note : utterance.body.labels[*notes]) {
        if (!shown.contains(note.text)) continue;
        const double y = y_of(shown[note.text]);
        canvas_.line({{x_of(to_seconds(note.start)), y}, {x_of(to_seconds(note.end)), y}}, 0xF9CB9C,
                     box.height / (high - low));
      }
    }
    for (std::vector<Point>& run : runs) {
      for (Point& point : run) point.y = y_of(point.y);
      canvas_.line(run, 0x1A5FB4, 1.5);
    }
  }

  void lane(const std::string& name, const std::vector<Label>& labels) {
    const Box box = next_box(kLaneHeight);
    canvas_.fill(box, 0xF7F7F7);
    canvas_.text(name, {kLeft - kGap, box.y + box.height / 2}, 1);
    for (size_t i = 0; i < labels.size(); ++i) {
      const double left = x_of(to_seconds(labels[i].start));
      const double width = x_of(to_seconds(labels[i].end)) - left;
      canvas_.fill({left, box.y, width, box.height}, i % 2 == 0 ? 0xC9DDF3 : 0xA9C8EA);
      if (width > 4 && canvas_.text_width(labels[i].text) <= width + 2)
        canvas_.text(labels[i].text, {left + width / 2, box.y + box.height / 2}, 0.5);
    }
  }

  void time_axis() {
    for (const double seconds : Axis{.low = options_.from, .high = options_.to, .to = width_}.ticks(70)) {
      canvas_.line({{x_of(seconds), top_ - kGap}, {x_of(seconds), top_}}, 0x202020);
      canvas_.text(std::format("{:g} s", seconds), {x_of(seconds), top_ + 9}, 0.5);
    }
    top_ += kAxisHeight;
  }

  Canvas& canvas_;
  PlotOptions options_;
  double width_;
  double top_ = 0;
};

}  // namespace

std::string plot_png(const std::vector<Utterance>& utterances, const PlotOptions& options) {
  if (utterances.empty()) throw Error("there is no utterance to draw");
  PlotOptions shown = options;
  double height = 0;
  for (const Utterance& utterance : utterances) {
    height += Page::height_of(utterance);
    if (options.to == 0) shown.to = std::max({shown.to, to_seconds(utterance.duration), 0.01});
  }
  if (shown.to < shown.from + 0.001)
    throw UsageError("--from {} is not before the end at {} s", shown.from, shown.to);
  Canvas canvas(options.width, static_cast<int>(height));
  Page page(canvas, shown);
  for (const Utterance& utterance : utterances) page.panel(utterance);
  return canvas.png();
}

}  // namespace kobushi
