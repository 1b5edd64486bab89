#include "ornament/melody.h"

#include <algorithm>
#include <numbers>

namespace kobushi {
namespace {

using std::numbers::pi;

constexpr double kShortestNote = 0.1;
constexpr double kLongestNote = 30;
constexpr double kWidestWobble = 0.2;  // semitones each way; vibrato starts at 0.3

// Optimal partitioning (Jackson et al. 2005) of one voiced run.
void add_notes(const std::vector<double>& pitch, int64_t offset, double frame_rate, double step_cost,
               std::vector<SungNote>& notes) {
  const int64_t size = std::ssize(pitch);
  const int64_t shortest =
      std::min<int64_t>(size, std::max<int64_t>(1, std::llround(kShortestNote * frame_rate)));
  std::vector<double> sums(size + 1), cost(size + 1, 1e300);
  std::vector<int64_t> start(size + 1);
  cost[0] = 0;
  for (int64_t end = 1; end <= size; ++end) {
    sums[end] = sums[end - 1] + pitch[end - 1] - pitch[0];
    for (int64_t first = std::max<int64_t>(0, end - std::llround(kLongestNote * frame_rate));
         first + shortest <= end; ++first) {
      // The squared error, less the sum of squares, which every partition shares.
      const double total = cost[first] + step_cost * frame_rate -
                           std::pow(sums[end] - sums[first], 2) / static_cast<double>(end - first);
      if (total < cost[end]) std::tie(cost[end], start[end]) = std::tie(total, first);
    }
  }
  const auto place = std::ssize(notes);
  for (int64_t end = size; end > 0; end = start[end]) {
    notes.insert(notes.begin() + place, {.first = offset + start[end],
                                         .end = offset + end,
                                         .pitch = median({pitch.begin() + start[end], pitch.begin() + end})});
  }
}

// A smooth random curve from -1 to 1, with a new turn every `seconds` or so.
std::vector<double> wander(const VoiceFrames& frames, double seconds, Random& random) {
  std::vector<double> curve;
  for (double from = random.between(-1, 1); curve.size() < frames.f0.size();) {
    const double to = random.between(-1, 1);
    const int64_t length =
        std::max<int64_t>(1, std::llround(seconds * random.between(0.4, 1.6) * frames.clock.frame_rate()));
    for (int64_t i = 0; i < length; ++i)
      curve.push_back(std::lerp(
          from, to, 0.5 - 0.5 * std::cos(pi * static_cast<double>(i) / static_cast<double>(length))));
    from = to;
  }
  return curve;
}

// Adds `semitones(seconds from the frame)` near a frame, as far as the voiced run goes.
template <class Shape>
void add_around(const VoiceFrames& frames, int64_t frame, std::vector<double>& pitch,
                const Shape& semitones) {
  const int64_t reach = std::llround(0.5 * frames.clock.frame_rate());
  for (const int64_t direction : {-1, 1}) {
    for (int64_t t = direction < 0 ? frame - 1 : frame;
         std::abs(t - frame) < reach && t >= 0 && t < std::ssize(pitch) && frames.f0[t] > 0; t += direction) {
      pitch[t] += semitones((static_cast<double>(t - frame) + 0.5) / frames.clock.frame_rate());
    }
  }
}

void add_note_change(const VoiceFrames& frames, int64_t frame, double interval, std::vector<double>& pitch,
                     Random& random) {
  // Singers take 30 to 160 ms over a change, longer for a wide one, and then ring a little before they
  // settle.
  const double half = random.between(0.015, 0.06) + std::min(0.02, 0.003 * std::abs(interval));
  const double overshoot = std::clamp(interval * random.between(0, 0.3), -0.7, 0.7);
  const double preparation = -overshoot * random.between(0, 0.8);
  const double ring_rate = random.between(4, 8);
  const double ring_seconds = random.between(0.05, 0.14);
  add_around(frames, frame, pitch, [&](double time) {
    const double rounding =
        interval * (0.5 * std::sin(pi / 2 * std::clamp(time / half, -1.0, 1.0)) + (time < 0 ? 0.5 : -0.5));
    const double away = std::max(0.0, std::abs(time) - half);
    return rounding + (time < 0 ? preparation : overshoot) * std::exp(-away / ring_seconds) *
                          std::sin(2 * pi * ring_rate * away);
  });
}

void add_bump(const VoiceFrames& frames, int64_t frame, double semitones, std::vector<double>& pitch,
              Random& random) {
  const double width = random.between(0.01, 0.03);
  add_around(frames, frame, pitch,
             [&](double time) { return semitones * std::exp(-std::pow(time / width, 2)); });
}

}  // namespace

std::vector<SungNote> find_notes(const VoiceFrames& frames, double step_cost) {
  std::vector<SungNote> notes;
  std::vector<double> run;
  for (int64_t t = 0; t <= std::ssize(frames.f0); ++t) {
    if (t < std::ssize(frames.f0) && frames.f0[t] > 0) {
      run.push_back(hz_to_pitch(frames.f0[t]));
    } else if (!run.empty()) {
      add_notes(run, t - std::ssize(run), frames.clock.frame_rate(), step_cost, notes);
      run.clear();
    }
  }
  return notes;
}

void sing_plainly(const std::vector<SungNote>& notes, const VoiceFrames& frames, Random& random) {
  std::vector<double> pitch(frames.f0.size());
  for (const SungNote& note : notes)
    std::fill(pitch.begin() + note.first, pitch.begin() + note.end, note.pitch);
  for (size_t i = 0; i < notes.size(); ++i) {
    const SungNote& note = notes[i];
    if (i > 0 && notes[i - 1].end == note.first) {
      add_note_change(frames, note.first, note.pitch - notes[i - 1].pitch, pitch, random);
    } else {
      add_bump(frames, note.first, random.between(-2, 2), pitch, random);
    }
    if (i + 1 == notes.size() || notes[i + 1].first != note.end)
      add_bump(frames, note.end, random.between(-2, 1), pitch, random);
    // A voiced consonant pulls the pitch down for a moment.
    if (random.chance(0.3))
      add_bump(frames, note.first + random.below(note.end - note.first), random.between(-1, 0), pitch,
               random);
  }
  for (const auto& [seconds, most] :
       {std::pair(0.5, 0.4), {0.2, 0.25}, {0.09, 0.16}, {0.04, 0.12}, {0.012, 0.08}}) {
    const double size = most * random.between(0.1, 1);
    const std::vector<double> curve = wander(frames, seconds, random);
    for (size_t t = 0; t < pitch.size(); ++t) pitch[t] += size * curve[t];
  }
  const double wobble_rate = random.between(4, 8) / frames.clock.frame_rate();
  const std::vector<double> wobble = wander(frames, 0.8, random);
  for (size_t t = 0; t < pitch.size(); ++t) {
    if (frames.f0[t] > 0)
      frames.f0[t] = static_cast<float>(pitch_to_hz(
          pitch[t] + kWidestWobble * wobble[t] * std::sin(2 * pi * wobble_rate * static_cast<double>(t))));
  }
}

void speak(const std::vector<SungNote>& notes, const VoiceFrames& frames, Random& random) {
  std::vector<double> pitches(notes.size());
  std::ranges::transform(notes, pitches.begin(), &SungNote::pitch);
  const double level = std::clamp(median(pitches) - 5, 44.0, 60.0);
  const std::vector<double> phrases = wander(frames, 0.6, random);
  const std::vector<double> accents = wander(frames, 0.2, random);
  const std::vector<double> jitter = wander(frames, 0.03, random);
  for (size_t t = 0; t < frames.f0.size(); ++t) {
    if (frames.f0[t] > 0)
      frames.f0[t] =
          static_cast<float>(pitch_to_hz(level + 3 * phrases[t] + 2 * accents[t] + 0.3 * jitter[t]));
  }
}

}  // namespace kobushi
