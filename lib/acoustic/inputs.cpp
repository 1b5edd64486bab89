#include "acoustic/inputs.h"

#include <algorithm>
#include <cmath>

#include "score/phonemes.h"

namespace kobushi {
namespace {

constexpr size_t kContextPhones = 10;
// The middle of a phone longer than this is one unchanging state, so a note of any length holds steady.
constexpr int64_t kLongestPhone = 96;
constexpr int64_t kGlideFrames = 3;

using Rows = std::vector<std::vector<float>>;

void append(std::vector<float>& row, std::initializer_list<double> values) {
  for (const double value : values) row.push_back(static_cast<float>(value));
}

// The step in pitch to the next note in `direction`; 0 across a rest.
double interval(std::span<const Phone> phones, ptrdiff_t from, ptrdiff_t direction) {
  ptrdiff_t i = from;
  while (i >= 0 && i < std::ssize(phones) && phones[i].note == phones[from].note) i += direction;
  if (i < 0 || i == std::ssize(phones) || phones[i].is_rest() || phones[from].is_rest()) return 0;
  return std::clamp(phones[i].pitch - phones[from].pitch, -9.0, 9.0);
}

size_t phone_at(const Phrase& phrase, int64_t frame) {
  const auto after = std::ranges::upper_bound(phrase.bounds, frame) - phrase.bounds.begin();
  return std::clamp<ptrdiff_t>(after - 1, 0, std::ssize(phrase.phones) - 1);
}

// A rest takes the pitch of the nearer note.
double written_pitch(const Phrase& phrase, int64_t frame) {
  const auto here = static_cast<ptrdiff_t>(phone_at(phrase, frame));
  if (!phrase.phones[here].is_rest()) return phrase.phones[here].pitch;
  const ptrdiff_t nearer = 2 * frame < phrase.bounds[here] + phrase.bounds[here + 1] ? -1 : 1;
  for (ptrdiff_t distance = 1; distance < std::ssize(phrase.phones); ++distance) {
    for (const ptrdiff_t i : {here + nearer * distance, here - nearer * distance}) {
      if (i >= 0 && i < std::ssize(phrase.phones) && !phrase.phones[i].is_rest())
        return phrase.phones[i].pitch;
    }
  }
  return 0;
}

std::vector<float> melody_of(const Excerpt& excerpt) {
  std::vector<double> steps;
  for (int64_t t = -kGlideFrames; t < excerpt.frames + kGlideFrames; ++t)
    steps.push_back(written_pitch(*excerpt.phrase, excerpt.first_frame + t));
  std::vector<float> melody;
  for (int64_t t = 0; t < excerpt.frames; ++t) {
    double sum = 0;
    for (int64_t k = -kGlideFrames; k <= kGlideFrames; ++k) {
      sum += static_cast<double>(kGlideFrames + 1 - std::abs(k)) * steps[t + kGlideFrames + k];
    }
    append(melody, {sum / ((kGlideFrames + 1) * (kGlideFrames + 1))});
  }
  return melody;
}

void append_position(std::vector<float>& row, int64_t frame, int64_t frames) {
  const auto length = static_cast<double>(std::clamp<int64_t>(frames, 1, kLongestPhone));
  const int64_t skipped =
      std::clamp<int64_t>(frame - kLongestPhone / 2, 0, std::max<int64_t>(0, frames - kLongestPhone));
  const double since = static_cast<double>(frame - skipped) + 0.5;
  const double until = length - since;
  append(row, {2 * since / length - 1, std::log(length) - 2.3, std::abs(2 * since / length - 1)});
  for (const double scale : {2, 6, 18})
    append(row, {2 * std::exp(-since / scale), 2 * std::exp(-until / scale)});
}

}  // namespace

Tensor padded(const Rows& rows, int64_t width, float fill) {
  const auto longest = std::ssize(std::ranges::max(rows, {}, &std::vector<float>::size));
  Tensor tensor = torch::full({std::ssize(rows), longest / width, width}, fill);
  for (int64_t i = 0; i < std::ssize(rows); ++i)
    std::ranges::copy(rows[i], tensor.data_ptr<float>() + i * longest);
  return tensor;
}

std::pair<size_t, size_t> phones_around(const Excerpt& excerpt) {
  const size_t first = phone_at(*excerpt.phrase, excerpt.first_frame);
  const size_t last = phone_at(*excerpt.phrase, excerpt.first_frame + excerpt.frames - 1);
  return {first - std::min(first, kContextPhones),
          std::min(last + 1 + kContextPhones, excerpt.phrase->phones.size())};
}

ScoreInput score_input(const std::vector<std::span<const Phone>>& rows, const std::vector<int64_t>& singers,
                       const Repertoire& repertoire, torch::Device device) {
  Rows phonemes(rows.size());
  Rows notes(rows.size());
  Rows lengths(rows.size());
  for (size_t row = 0; row < rows.size(); ++row) {
    for (ptrdiff_t i = 0; i < std::ssize(rows[row]); ++i) {
      const Phone& phone = rows[row][i];
      const auto known = std::ranges::find(repertoire.phonemes, phone.symbol) - repertoire.phonemes.begin();
      phonemes[row].push_back(static_cast<float>(known < std::ssize(repertoire.phonemes)
                                                     ? known
                                                     : nearest_phoneme(phone.symbol, repertoire.phonemes)));
      const double sung = phone.is_rest() ? 0 : 1;
      const double pitch = std::clamp(phone.pitch, repertoire.lowest, repertoire.highest);
      append(notes[row], {sung, sung * (pitch - 57) / 6, interval(rows[row], i, -1) / 4,
                          interval(rows[row], i, 1) / 4, phone.leads ? 1.0 : 0.0, phone.slur ? 1.0 : 0.0});
      const double seconds = std::clamp(phone.note_seconds, 0.06, 1.5);
      append(lengths[row], {sung * (std::log(seconds) + 1.3), sung * seconds});
    }
  }
  const Tensor ids = padded(phonemes, 1, -1).to(device);
  return {.phonemes = ids.squeeze(2).relu().to(torch::kLong),
          .notes = padded(notes, kNoteFeatures).to(device),
          .lengths = padded(lengths, kLengthFeatures).to(device),
          .singers = tensor_of(singers, {std::ssize(singers)}).to(device),
          .mask = (ids >= 0).to(torch::kFloat)};
}

AcousticInput acoustic_input(std::span<const Excerpt> excerpts, const Repertoire& repertoire,
                             torch::Device device) {
  std::vector<std::span<const Phone>> phones;
  std::vector<int64_t> singers, firsts;
  Rows durations, phone_indices, positions, melodies;
  for (const Excerpt& excerpt : excerpts) {
    const Phrase& phrase = *excerpt.phrase;
    const auto [first, end] = phones_around(excerpt);
    phones.push_back(std::span(phrase.phones).subspan(first, end - first));
    singers.push_back(excerpt.singer);
    firsts.push_back(excerpt.first_frame);
    melodies.push_back(melody_of(excerpt));
    for (Rows* rows : {&durations, &phone_indices, &positions}) rows->emplace_back();
    for (size_t i = first; i < end; ++i) {
      durations.back().push_back(
          phrase.phones[i].is_rest() ? -1 : static_cast<float>(phrase.bounds[i + 1] - phrase.bounds[i]));
    }
    for (int64_t frame = excerpt.first_frame; frame < excerpt.first_frame + excerpt.frames; ++frame) {
      const size_t i = phone_at(phrase, frame);
      phone_indices.back().push_back(static_cast<float>(i - first));
      append_position(positions.back(), frame - phrase.bounds[i], phrase.bounds[i + 1] - phrase.bounds[i]);
    }
  }
  const Tensor indices = padded(phone_indices, 1, -1).to(device);
  const Tensor frames = padded(durations, 1, -1).squeeze(2).to(device);
  return {.score = score_input(phones, singers, repertoire, device),
          .frames = {.phone = indices.squeeze(2).relu().to(torch::kLong),
                     .position = padded(positions, kFrameFeatures).to(device),
                     .melody = padded(melodies, 1).squeeze(2).to(device),
                     .mask = (indices >= 0).to(torch::kFloat),
                     .first = tensor_of(firsts, {std::ssize(firsts)}).to(device)},
          .durations = frames.relu(),
          .sung = (frames >= 0).to(torch::kFloat)};
}

}  // namespace kobushi
