#include "voice/singer.h"

#include <algorithm>

#include "base/error.h"
#include "base/parallel.h"
#include "base/text.h"
#include "nn/device.h"
#include "score/fitting.h"
#include "score/phonemes.h"
#include "score/tuning.h"
#include "voice/voice_file.h"

namespace kobushi {
namespace {

constexpr int64_t kContextFrames = 40;
constexpr size_t kPhonesPerWindow = 96;
constexpr size_t kContextPhones = 8;
constexpr size_t kWindowsPerBatch = 16;
constexpr int64_t kSilentFramesPerChunk = 4096;

// Runs `work` on overlapping excerpts of a phrase, and joins the middles of its results, which are [1,
// frames, ...].
Tensor over_windows(
    AcousticModel& model, const Phrase& phrase, int64_t singer,
    const std::function<Tensor(const Tensor& expanded, const FrameInput&, int64_t first)>& work) {
  const int64_t context = std::min(kContextFrames, model.span_frames() / 4);
  const int64_t step =
      phrase.frames() <= model.span_frames() ? phrase.frames() : model.span_frames() - 2 * context;
  std::vector<Tensor> parts;
  for (int64_t start = 0; start < phrase.frames(); start += step) {
    const int64_t first = std::max<int64_t>(0, start - context);
    const int64_t end = std::min(phrase.frames(), start + step + context);
    const std::array excerpt = {Excerpt{.phrase = &phrase,
                                        .first_frame = phrase.first_frame() + first,
                                        .frames = end - first,
                                        .singer = singer}};
    const AcousticInput input = acoustic_input(excerpt, model.repertoire(), model.device());
    const Tensor expanded = model.expand(model.encode(input.score), input.frames);
    parts.push_back(work(expanded, input.frames, first)[0].slice(0, start - first, start - first + step));
  }
  return torch::cat(parts);
}

// The network has heard only the rests' breaths and room noise, so a rest at either end of a phrase fades
// out.
void fade_rests(const Phrase& phrase, std::span<const float> silent, std::vector<float>& mel) {
  const auto fade = [&](size_t phone, int64_t outermost, int64_t inwards) {
    if (phrase.phones[phone].symbol != kRest) return;
    const int64_t frames = (phrase.bounds[phone + 1] - phrase.bounds[phone]) * 3 / 4;
    for (int64_t i = 0; i < frames; ++i) {
      float* frame = &mel[(outermost + inwards * i) * silent.size()];
      for (size_t k = 0; k < silent.size(); ++k)
        frame[k] = std::lerp(silent[k], frame[k], static_cast<float>(i) / static_cast<float>(frames));
    }
  };
  fade(0, 0, 1);
  fade(phrase.phones.size() - 1, phrase.frames() - 1, -1);
}

Chunk sing_phrase(AcousticModel& model, const Phrase& phrase, const std::vector<Curve>& curves,
                  int64_t singer, const Track& track, std::span<const float> silent) {
  const InferenceThread inference;
  const Tensor heads =
      over_windows(model, phrase, singer, [&](const Tensor& expanded, const FrameInput& frames, int64_t) {
        const PitchOutput output = model.predict_pitch(expanded, frames);
        return torch::stack({output.pitch, output.voicing}, 2);
      });
  std::vector<float> f0 = tuned_f0(phrase, floats_of(heads.select(1, 0)), floats_of(heads.select(1, 1)));
  follow_curves(curves, track.recipe, phrase.first_frame(), f0);
  const Tensor f0_row = tensor_of(f0, {1, phrase.frames()}).to(model.device());
  const Tensor mel = over_windows(
      model, phrase, singer, [&](const Tensor& expanded, const FrameInput& frames, int64_t first) {
        return model.decode(expanded, frames, f0_row.narrow(1, first, expanded.size(1))).mel;
      });
  Chunk chunk;
  chunk.frames = phrase.frames();
  chunk.tracks = {floats_of(track.name == "mel" ? mel.clamp_min(track.recipe.silence()) : mel), f0,
                  floats_of(f0_row > 0)};
  fade_rests(phrase, silent, chunk.tracks[0]);
  return chunk;
}

Chunk silence(int64_t frames, std::span<const float> silent) {
  Chunk chunk;
  chunk.frames = frames;
  chunk.tracks = {{}, std::vector<float>(frames), std::vector<float>(frames)};
  for (int64_t t = 0; t < frames; ++t)
    chunk.tracks[0].insert(chunk.tracks[0].end(), silent.begin(), silent.end());
  return chunk;
}

Chunk labels_of(const std::vector<Phone>& phones, const Header& header) {
  Chunk chunk(header);
  int note = -1;
  for (const Phone& phone : phones) {
    const Label label{.start = to_ticks(phone.start), .end = to_ticks(phone.end), .text = phone.symbol};
    chunk.labels[0].push_back(label);
    if (phone.is_rest()) continue;
    // A note lasts from its first vowel to the next one's, over the consonants that lead that.
    std::vector<Label>& notes = chunk.labels[1];
    if (!phone.leads && std::exchange(note, phone.note) != phone.note)
      notes.push_back({.start = label.start, .end = label.start, .text = pitch_name(phone.pitch)});
    if (!notes.empty() && notes.back().end == label.start) notes.back().end = label.end;
  }
  return chunk;
}

}  // namespace

Singer::Singer(const SingerOptions& options) {
  const torch::Device device = prepare_to_infer(options.device);
  const ModelFile file = open_model(options.model);

  model_ = load_acoustic_model(file);
  frames_ = frames_of(file);
  if (frames_.width != model_->frame_width())
    throw Error("{}: its acoustic model and vocoder do not fit", file.name());
  silent_frame_ = floats_of(model_->silent_frame());
  model_->to(device);
  fold(*model_, "fp32", options.threads);
  const std::vector<std::string>& singers = model_->repertoire().singers;
  if (!options.singer.empty()) singer_ = std::ranges::find(singers, options.singer) - singers.begin();
  if (singer_ == std::ssize(singers))
    throw UsageError("the voice has no singer '{}'; it has {}", options.singer, join(singers, ", "));
}

Header Singer::header(const std::string& key) const {
  Header made = voice_header(key, frames_.recipe, {"mel", "f0", "voicing"});
  made.tracks[0] = frames_;
  made.label_tracks = {"phonemes", "notes"};
  return made;
}

std::set<std::string> Singer::fit(SongPlan& plan) const {
  return fit_to_inventory(plan.phones, model_->repertoire().phonemes, plan.timed);
}

void Singer::time(std::vector<Phone>& phones) const {
  const InferenceThread inference;
  std::vector<double> natural;
  for (size_t batch = 0; batch < phones.size(); batch += kPhonesPerWindow * kWindowsPerBatch) {
    std::vector<std::span<const Phone>> windows;
    for (size_t start = batch; start < phones.size() && windows.size() < kWindowsPerBatch;
         start += kPhonesPerWindow) {
      const size_t first = start - std::min(start, kContextPhones);
      windows.emplace_back(std::span(phones).subspan(
          first, std::min(phones.size(), start + kPhonesPerWindow + kContextPhones) - first));
    }
    const ScoreInput input =
        score_input(windows, std::vector(windows.size(), singer_), model_->repertoire(), model_->device());
    const Tensor predicted = model_->log_durations(model_->encode(input), input).expm1().clamp(1.5, 1000);
    const std::vector<float> frames = floats_of(predicted);
    for (size_t i = batch; i < std::min(phones.size(), batch + kPhonesPerWindow * kWindowsPerBatch); ++i) {
      const size_t row = (i - batch) / kPhonesPerWindow;
      natural.push_back(frames[row * predicted.size(1) + (&phones[i] - windows[row].data())] /
                        frames_.recipe.frame_rate());
    }
  }
  for (size_t i = 0; i < phones.size(); ++i)
    natural[i] =
        phones[i].given_seconds > 0 ? std::min(phones[i].given_seconds, kMaxScoreSeconds) : natural[i];
  fit_to_notes(phones, natural);
}

Ticks Singer::sing(const SongPlan& plan, int threads, const ChunkSink& emit) const {
  std::vector<Phone> phones = plan.phones;
  if (!plan.timed) time(phones);
  emit(labels_of(phones, header("")));
  const int64_t total = frames_.recipe.frame_count(std::llround(phones.back().end * frames_.recipe.rate));
  const std::vector<Phrase> phrases = split_phrases(phones, frames_.recipe.frame_rate(), total);
  OrderedPool<Chunk> pool(threads, emit);
  int64_t sung = 0;
  const auto rest_until = [&](int64_t end) {
    for (; sung < end; sung = std::min(end, sung + kSilentFramesPerChunk)) {
      pool.submit([this, frames = std::min(end - sung, kSilentFramesPerChunk)] {
        return silence(frames, silent_frame_);
      });
    }
  };
  for (const Phrase& phrase : phrases) {
    rest_until(phrase.first_frame());
    pool.submit([this, &phrase, &plan] {
      return sing_phrase(*model_, phrase, plan.curves, singer_, frames_, silent_frame_);
    });
    sung += phrase.frames();
  }
  rest_until(total);
  pool.finish();
  return to_ticks(phones.back().end);
}

}  // namespace kobushi
