#include "joint/batches.h"

#include <algorithm>
#include <set>

#include "audio/resampler.h"
#include "base/error.h"

namespace kobushi {
namespace {

constexpr size_t kMostValidationClips = 32;
constexpr double kFastestOctaves = 1.6;
constexpr double kSlowedShare = 0.1;

std::vector<float> segment_f0(const Example& example, int64_t frames) {
  const std::span<const float> sung = example.song->f0;
  std::vector<float> f0;
  for (int64_t t = 0; t < frames; ++t) {
    const double place = static_cast<double>(t) * example.speed;
    const std::vector<float> near =
        rows_of(sung, 1, example.clip.first_frame + example.segment_start + static_cast<int64_t>(place), 2);
    const double share = place - std::floor(place);
    const double hz =
        near[0] > 0 && near[1] > 0 ? std::lerp(near[0], near[1], share) : near[share < 0.5 ? 0 : 1];
    f0.push_back(static_cast<float>(hz * example.speed));
  }
  return f0;
}

std::vector<Tensor*> along_frames(Batch& batch) {
  FrameInput& frames = batch.input.frames;
  return {&batch.mel, &batch.f0, &frames.phone, &frames.position, &frames.melody, &frames.mask};
}

std::vector<Tensor*> along_phones(Batch& batch) {
  ScoreInput& score = batch.input.score;
  return {&score.phonemes, &score.notes,           &score.lengths,
          &score.mask,     &batch.input.durations, &batch.input.sung};
}

}  // namespace

std::vector<Tensor*> Batch::tensors() {
  std::vector<Tensor*> all = {&input.score.singers, &input.frames.first,  &segment_frames,
                              &segment.mel,         &segment.f0,          &segment.mel_f0,
                              &segment.phase,       &segment.first_frame, &audio};
  for (const auto& more : {along_frames(*this), along_phones(*this)})
    all.insert(all.end(), more.begin(), more.end());
  std::erase_if(all, [](const Tensor* tensor) { return !tensor->defined(); });
  return all;
}

void Batch::round_up(int64_t frames, int64_t phones) {
  for (const auto& [group, multiple] :
       {std::pair(along_frames(*this), frames), {along_phones(*this), phones}}) {
    for (Tensor* tensor : group) {
      if (!tensor->defined()) continue;
      const int64_t more = (multiple - tensor->size(1) % multiple) % multiple;
      *tensor = torch::constant_pad_nd(tensor->transpose(1, -1), {0, more}).transpose(1, -1).contiguous();
    }
  }
}

Repertoire repertoire_of(const Corpus& corpus) {
  std::set<std::string> phonemes;
  Repertoire repertoire;
  std::vector<double> pitches;
  for (const Song& song : corpus.songs()) {
    if (song.validation) continue;
    if (std::ranges::count(repertoire.singers, song.singer) == 0) repertoire.singers.push_back(song.singer);
    for (const Phone& phone : song.phones) {
      phonemes.insert(phone.symbol);
      if (!phone.is_rest()) pitches.push_back(phone.pitch);
    }
  }
  repertoire.phonemes = {phonemes.begin(), phonemes.end()};
  repertoire.lowest = quantile(pitches, 0.02);
  repertoire.highest = quantile(pitches, 0.98);
  return repertoire;
}

std::pair<Tensor, Tensor> mel_statistics(const Corpus& corpus) {
  Tensor sums = torch::zeros({2, corpus.recipe().bands}, torch::kDouble);
  int64_t frames = 0;
  for (const Song& song : corpus.songs()) {
    if (song.validation) continue;
    const Tensor mel =
        tensor_of(song.mel, {song.frames(), corpus.recipe().bands}).to(torch::kDouble).nan_to_num(0, 0, 0);
    sums += torch::stack({mel.sum(0), mel.square().sum(0)});
    frames += song.frames();
  }
  sums /= frames;
  return {sums[0].to(torch::kFloat), (sums[1] - sums[0].square()).clamp_min(0.01).sqrt().to(torch::kFloat)};
}

Batches::Batches(const Corpus& corpus, Repertoire repertoire, int64_t clip_frames, int64_t segment_frames)
    : recipe_(corpus.recipe()),
      repertoire_(std::move(repertoire)),
      clip_frames_(clip_frames),
      segment_frames_(segment_frames),
      log_mel_(recipe_, torch::kCPU) {
  for (const Song& song : corpus.songs()) {
    const auto singer = std::ranges::find(repertoire_.singers, song.singer) - repertoire_.singers.begin();
    if (singer == std::ssize(repertoire_.singers)) continue;  // sings in validation songs only
    const std::vector whole = {Phrase{.bounds = {0, song.frames()}}};
    for (const Phrase& phrase :
         song.phones.empty() ? whole : split_phrases(song.phones, recipe_.frame_rate(), song.frames())) {
      if (!song.validation)
        frames_through_.push_back(phrase.frames() + (frames_through_.empty() ? 0 : frames_through_.back()));
      (song.validation ? held_out_ : training_)
          .push_back({.song = &song, .phrase = phrase, .singer = singer});
    }
  }
  if (training_.empty()) throw Error("the corpus has no sung phrase to train on");
  choose_validation();
}

void Batches::choose_validation() {
  std::vector<Example> all;
  for (const Source& source : held_out_.empty() ? training_ : held_out_) {
    const int64_t frames = std::min(clip_frames_, source.phrase.frames());
    for (int64_t first = source.phrase.first_frame(); first + frames <= source.phrase.bounds.back();
         first += frames) {
      all.push_back(
          {.song = source.song,
           .clip = {
               .phrase = &source.phrase, .first_frame = first, .frames = frames, .singer = source.singer}});
    }
  }
  const size_t count = std::min(all.size(), kMostValidationClips);
  for (size_t i = 0; i < count; ++i) validation_.push_back(all[i * all.size() / count]);
}

Example Batches::draw(Random& random, double augment) const {
  const auto index = std::ranges::upper_bound(frames_through_, random.below(frames_through_.back())) -
                     frames_through_.begin();
  const Source& source = training_[index];
  const int64_t frames = std::min(clip_frames_, source.phrase.frames());
  // Drawing past the ends and moving back in gives a phrase's first and last frames their share.
  const int64_t spare = source.phrase.frames() - frames;
  const int64_t offset = std::clamp<int64_t>(random.below(spare + frames / 2 + 1) - frames / 4, 0, spare);
  Example example{.song = source.song,
                  .clip = {.phrase = &source.phrase,
                           .first_frame = source.phrase.first_frame() + offset,
                           .frames = frames,
                           .singer = source.singer},
                  .segment_start = random.below(std::max<int64_t>(0, frames - segment_frames_) + 1),
                  .noise_frame = random.below(1 << 20)};
  if (random.chance(augment)) {
    example.speed = std::exp2(kFastestOctaves * std::pow(random.between(0, 1), 4));  // mostly slight
    // A slower copy lacks its top frequencies. From 0.7 octaves down the Mel shows that, so no rule is
    // mislearned.
    if (random.chance(kSlowedShare)) example.speed = std::exp2(random.between(-1, -0.7));
    example.gain = std::exp2(random.between(-3, 1));
  }
  return example;
}

// [(frames + 2 * margin) * hop]
Tensor Batches::segment_audio(const Example& example, int64_t frames, int64_t margin) const {
  const int64_t samples = (frames + 2 * margin) * recipe_.hop;
  const auto sped = [&](int64_t count) { return std::llround(static_cast<double>(count) * example.speed); };
  const int64_t first =
      (example.clip.first_frame + example.segment_start) * recipe_.hop - sped(margin * recipe_.hop);
  std::vector<float> audio = rows_of(example.song->audio, 1, first, sped(samples));
  if (example.speed != 1) Resampler(example.speed, 1).process(std::exchange(audio, {}), true, audio);
  audio.resize(samples);
  return tensor_of(audio, {samples}) * example.gain;
}

Batch Batches::collate(std::span<const Example> examples, int64_t segment_frames) const {
  const int64_t bands = recipe_.bands;
  Batch batch;
  std::vector<Excerpt> clips;
  std::vector<std::vector<float>> mels, f0s, segment_mels, segment_f0s;
  std::vector<Tensor> audio;
  std::vector<int64_t> starts, noise_frames;
  for (const Example& example : examples) {
    const Song& song = *example.song;
    batch.keys.push_back(song.key);
    clips.push_back(example.clip);
    starts.push_back(example.segment_start);
    noise_frames.push_back(example.noise_frame);
    mels.push_back(rows_of(song.mel, bands, example.clip.first_frame, example.clip.frames));
    f0s.push_back(rows_of(song.f0, 1, example.clip.first_frame, example.clip.frames));
    segment_f0s.push_back(segment_f0(example, segment_frames));
    if (example.speed == 1 && example.gain == 1) {
      segment_mels.push_back(rows_of(song.mel, bands, example.clip.first_frame + example.segment_start,
                                     segment_frames, recipe_.silence()));
      audio.push_back(segment_audio(example, segment_frames, 0));
    } else {
      const int64_t margin = recipe_.fft / 2 / recipe_.hop + 1;
      const Tensor changed = segment_audio(example, segment_frames, margin);
      segment_mels.push_back(floats_of(log_mel_(changed.unsqueeze(0)).narrow(1, margin, segment_frames)));
      audio.push_back(changed.narrow(0, margin * recipe_.hop, segment_frames * recipe_.hop));
    }
  }
  const int64_t count = std::ssize(examples);
  const Tensor f0 = padded(segment_f0s, 1).squeeze(2);
  if (!repertoire_.phonemes.empty()) batch.input = acoustic_input(clips, repertoire_, torch::kCPU);
  batch.mel = padded(mels, bands);
  batch.f0 = padded(f0s, 1).squeeze(2);
  batch.segment_frames = tensor_of(starts, {count, 1}) + torch::arange(segment_frames);
  batch.segment = {.mel = padded(segment_mels, bands),
                   .f0 = f0,
                   .mel_f0 = f0,
                   .phase = torch::zeros({count}, f0.options().dtype(torch::kDouble)),
                   .first_frame = tensor_of(noise_frames, {count})};
  batch.audio = torch::stack(audio);
  return batch;
}

}  // namespace kobushi
