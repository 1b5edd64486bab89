#include "score/tuning.h"

#include <algorithm>
#include <utility>

#include "base/numeric.h"
#include "score/phonemes.h"

namespace kobushi {
namespace {

constexpr int kPasses = 3;
constexpr int64_t kSmoothingFrames = 3;
constexpr int64_t kEdgeFrames = 4;
constexpr double kHeldSemitones = 0.3;  // how far the middle of a note may stray
constexpr double kGlideFrames = 6;      // at each end of it

constexpr double kHandoverSeconds = 0.06;  // from the voice's own pitch to a drawn one, and back

double value_at(const Curve& curve, double seconds) {
  const auto after = std::ranges::upper_bound(curve.points, seconds, {}, &Curve::Point::seconds);
  if (after == curve.points.end()) return curve.points.back().semitones;
  return std::lerp(after[-1].semitones, after->semitones,
                   (seconds - after[-1].seconds) / (after->seconds - after[-1].seconds));
}

// From a note's first vowel to the next note's.
struct NoteSpan {
  int64_t first = 0;
  int64_t end = 0;
  double pitch = 0;
};

std::vector<NoteSpan> note_spans(const Phrase& phrase) {
  std::vector<NoteSpan> spans;
  int note = -1;
  for (size_t i = 0; i < phrase.phones.size(); ++i) {
    const Phone& phone = phrase.phones[i];
    const int64_t first = phrase.bounds[i] - phrase.first_frame();
    if (phone.is_rest()) continue;
    if (!phone.leads && std::exchange(note, phone.note) != phone.note)
      spans.push_back({.first = first, .end = first, .pitch = phone.pitch});
    if (!spans.empty() && spans.back().end == first)
      spans.back().end = phrase.bounds[i + 1] - phrase.first_frame();
  }
  return spans;
}

void settle_voicing(const Phrase& phrase, std::vector<float>& voicing) {
  for (size_t i = 0; i < phrase.phones.size(); ++i) {
    const std::string& symbol = phrase.phones[i].symbol;
    const bool devoiced =
        symbol.size() == 1 && std::string_view("AIUEO").find(symbol) != std::string_view::npos;
    if (!is_silence(symbol) && (!is_nucleus(symbol) || devoiced)) continue;
    const int64_t first = phrase.bounds[i] - phrase.first_frame();
    const int64_t end = phrase.bounds[i + 1] - phrase.first_frame();
    const int64_t edge = std::min(kEdgeFrames, (end - first) / 3);
    for (int64_t t = first + edge; t < end - edge; ++t) voicing[t] = is_silence(symbol) ? -1 : 1;
  }
  // Voice for a frame or two, inside a consonant or a rest, is only a click.
  for (auto run = voicing.begin(); run != voicing.end();) {
    const auto end = std::find_if(run, voicing.end(), [&](float logit) { return (logit > 0) != (*run > 0); });
    const int64_t frame = phrase.first_frame() + (run - voicing.begin());
    const Phone& phone = phrase.phones[std::ranges::upper_bound(phrase.bounds, frame + (end - run) - 1) -
                                       phrase.bounds.begin() - 1];
    if (end - run <= 2 && !is_nucleus(phone.symbol)) std::fill(run, end, -1.F);
    run = end;
  }
}

void retune(const std::vector<NoteSpan>& notes, const std::vector<float>& voicing,
            std::vector<float>& pitch) {
  std::vector<double> shift;
  for (size_t i = 0; i < notes.size(); ++i) {
    std::vector<double> errors;
    for (int64_t t = notes[i].first; t < notes[i].end; ++t) {
      if (voicing[t] > 0) errors.push_back(notes[i].pitch - pitch[t]);
    }
    shift.resize(i + 1 < notes.size() ? (notes[i].end + notes[i + 1].first) / 2 : pitch.size(),
                 median(errors));
  }
  for (int64_t t = 0; t < std::ssize(shift); ++t) {
    double sum = 0;
    for (int64_t k = t - kSmoothingFrames; k <= t + kSmoothingFrames; ++k)
      sum += shift[std::clamp<int64_t>(k, 0, std::ssize(shift) - 1)];
    pitch[t] += static_cast<float>(sum / (2 * kSmoothingFrames + 1));
  }
}

// A model that is unsure when a singer arrives at a note glides for the whole of it. Then the note has no
// pitch that could be tuned, so its glides are shortened and its middle is drawn in.
void hold_notes(const std::vector<NoteSpan>& notes, const std::vector<float>& voicing,
                std::vector<float>& pitch) {
  for (const NoteSpan& note : notes) {
    const auto voiced = std::count_if(voicing.begin() + note.first, voicing.begin() + note.end,
                                      [](float logit) { return logit > 0; });
    const double glide = std::clamp(static_cast<double>(voiced) / 4, 1.0, kGlideFrames);
    for (int64_t t = note.first; t < note.end; ++t) {
      const double inside =
          std::min(1.0, static_cast<double>(std::min(t - note.first, note.end - 1 - t)) / glide);
      const double held =
          note.pitch + kHeldSemitones * std::tanh((pitch[t] - note.pitch) / (2 * kHeldSemitones));
      pitch[t] = static_cast<float>(std::lerp(pitch[t], held, inside * inside * (3 - 2 * inside)));
    }
  }
}

}  // namespace

std::vector<float> tuned_f0(const Phrase& phrase, std::vector<float> pitch, std::vector<float> voicing) {
  settle_voicing(phrase, voicing);
  const std::vector<NoteSpan> notes = note_spans(phrase);
  retune(notes, voicing, pitch);
  hold_notes(notes, voicing, pitch);
  for (int pass = 0; pass < kPasses; ++pass) retune(notes, voicing, pitch);
  for (size_t t = 0; t < pitch.size(); ++t)
    pitch[t] = voicing[t] > 0 ? static_cast<float>(pitch_to_hz(pitch[t])) : 0;
  return pitch;
}

void follow_curves(const std::vector<Curve>& curves, const Recipe& clock, int64_t first_frame,
                   std::vector<float>& f0) {
  const auto index_at = [&](double seconds) {
    return std::clamp<int64_t>(
        std::llround(std::ceil((seconds - clock.frame_seconds(first_frame)) * clock.frame_rate())), 0,
        std::ssize(f0));
  };
  for (const bool bends : {false, true}) {
    for (const Curve& curve : curves) {
      if (curve.is_bend != bends) continue;
      const double from = curve.points.front().seconds;
      const double to = curve.points.back().seconds;
      const double margin = bends ? 0 : kHandoverSeconds;
      for (int64_t t = index_at(from - margin); t < index_at(to + margin); ++t) {
        if (f0[t] <= 0) continue;
        const double seconds = clock.frame_seconds(first_frame + t);
        const double drawn = value_at(curve, std::clamp(seconds, from, to));
        const double sung = hz_to_pitch(f0[t]);
        const double outside = std::max({0.0, from - seconds, seconds - to}) / kHandoverSeconds;
        f0[t] = static_cast<float>(
            pitch_to_hz(std::clamp(bends ? sung + drawn : std::lerp(drawn, sung, outside), 0.0, 140.0)));
      }
    }
  }
}

}  // namespace kobushi
