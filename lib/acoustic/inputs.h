// Phrases as the tensors that an acoustic model takes.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "base/json.h"
#include "nn/torch.h"
#include "score/phrases.h"

namespace kobushi {

// What a voice was trained on.
struct Repertoire {
  std::vector<std::string> phonemes;
  std::vector<std::string> singers;
  // The network hears a note outside this range as the nearest one inside. It is still sung at its own pitch.
  double lowest = 0;
  double highest = 0;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Repertoire, phonemes, singers, lowest, highest)

// Some frames of a phrase.
struct Excerpt {
  const Phrase* phrase = nullptr;
  int64_t first_frame = 0;  // counted in the song, as the phrase's bounds are
  int64_t frames = 0;
  int64_t singer = 0;
};

constexpr int64_t kNoteFeatures = 6;
constexpr int64_t kLengthFeatures = 2;
constexpr int64_t kFrameFeatures = 9;

// From the score alone. The labelled durations stay out of here, or the duration predictor would be told its
// answer.
struct ScoreInput {
  Tensor phonemes;  // [batch, phones], integer
  Tensor notes;     // [batch, phones, kNoteFeatures]
  Tensor lengths;   // [batch, phones, kLengthFeatures]: the written length of each phone's note
  Tensor singers;   // [batch], integer
  Tensor mask;      // [batch, phones, 1]
};

// How the phones are laid out in time.
struct FrameInput {
  Tensor phone;     // [batch, frames], integer: which of the ScoreInput's phones
  Tensor position;  // [batch, frames, kFrameFeatures]: where in that phone
  Tensor melody;    // [batch, frames]: the written pitch, with its steps rounded off
  Tensor mask;      // [batch, frames, 1]
  Tensor first;     // [batch], integer: where the first frame lies in its song
};

struct AcousticInput {
  ScoreInput score;
  FrameInput frames;
  Tensor durations;  // [batch, phones]: frames, the duration predictor's target
  Tensor sung;       // [batch, phones]: 1 where that target counts, 0 on rests and padding
};

// The phones that an excerpt touches, with some on each side for context: first and end.
std::pair<size_t, size_t> phones_around(const Excerpt& excerpt);

ScoreInput score_input(const std::vector<std::span<const Phone>>& rows, const std::vector<int64_t>& singers,
                       const Repertoire& repertoire, torch::Device device);
AcousticInput acoustic_input(std::span<const Excerpt> excerpts, const Repertoire& repertoire,
                             torch::Device device);

// Rows of `width` values each, padded with `fill` to the longest: [rows, longest, width].
Tensor padded(const std::vector<std::vector<float>>& rows, int64_t width, float fill = 0);

}  // namespace kobushi
