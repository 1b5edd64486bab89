#include "acoustic/model.h"

#include "base/error.h"
#include "nn/weights.h"

namespace kobushi {
namespace {

constexpr size_t kMostSymbols = 10'000;
constexpr int64_t kHeads = 4;

std::shared_ptr<Stack> make_stack(const std::string& architecture, int64_t inputs, int64_t width,
                                  int64_t layers, int64_t kernel, double dropout) {
  if (architecture == "conv") return convnext_stack(width, layers, kernel, dropout);
  if (architecture == "bilstm") return bilstm_stack(inputs, width, layers, dropout);
  if (architecture == "transformer" || architecture == "visinger")
    return transformer_stack(width, layers, kHeads, dropout);
  throw Error("unknown acoustic architecture '{}'; update Kobushi", architecture);
}

Repertoire checked_repertoire(const Json& config) {
  Repertoire repertoire = config.at("repertoire");
  if (repertoire.phonemes.empty() || repertoire.singers.empty() ||
      !(repertoire.lowest <= repertoire.highest) ||
      std::max(repertoire.phonemes.size(), repertoire.singers.size()) > kMostSymbols) {
    throw Error("a voice needs a range of notes, and 1 to {} phonemes and singers", kMostSymbols);
  }
  return repertoire;
}

}  // namespace

Json acoustic_preset(const std::string& name) {
  // width, encoder layers, decoder layers, duration predictor's width, pitch predictor's width, postnet's
  // width
  static const std::map<std::string, std::array<int, 6>> sizes = {
      {"conv", {160, 3, 5, 96, 96, 0}},
      {"conv-tiny", {32, 1, 1, 16, 16, 0}},
      {"bilstm", {512, 3, 2, 384, 128, 512}},
      {"bilstm-small", {160, 1, 2, 96, 96, 0}},
      {"bilstm-tiny", {32, 1, 1, 16, 16, 16}},
      {"transformer", {384, 6, 6, 384, 128, 512}},
      {"transformer-small", {128, 2, 3, 96, 96, 64}},
      {"transformer-tiny", {32, 1, 1, 16, 16, 16}},
      {"visinger", {192, 6, 4, 256, 128, 0}},
      {"visinger-small", {96, 2, 2, 96, 96, 0}},
      {"visinger-tiny", {16, 1, 1, 16, 16, 0}}};
  // latent width, posterior encoder's layers, each coupling's layers
  static const std::map<std::string, std::array<int, 3>> latents = {
      {"visinger", {192, 16, 4}}, {"visinger-small", {48, 4, 1}}, {"visinger-tiny", {8, 1, 1}}};
  const auto [width, encoder, decoder, duration, pitch, postnet] = sizes.at(name);
  Json config = {{"architecture", name.substr(0, name.find('-'))},
                 {"width", width},
                 {"encoder_layers", encoder},
                 {"decoder_layers", decoder},
                 {"duration_width", duration},
                 {"pitch_width", pitch},
                 {"postnet_width", postnet},
                 {"span_frames", 1024}};
  if (latents.contains(name)) {
    const auto [latent, posterior, coupling] = latents.at(name);
    config.update({{"latent", latent}, {"posterior_layers", posterior}, {"coupling_layers", coupling}});
  }
  return config;
}

AcousticModel::AcousticModel(const Json& config, const Recipe& recipe, double dropout)
    : recipe_(recipe),
      repertoire_(checked_repertoire(config)),
      span_frames_(size_in(config, "span_frames", 16, 8192)),
      comb_(recipe),
      mean_(register_buffer("mean", torch::zeros({recipe.bands}))),
      deviation_(register_buffer("deviation", torch::ones({recipe.bands}))) {
  const auto linear = [&](const char* name, int64_t inputs, int64_t outputs) {
    return add_child<Linear>(*this, name, inputs, outputs);
  };
  const std::string architecture = config.at("architecture");
  const int64_t width = size_in(config, "width", 2 * kHeads, 2048);
  if (width % (2 * kHeads) != 0) throw Error("the width must be a multiple of {}", 2 * kHeads);
  const int64_t bands = recipe.bands;
  const bool separate = architecture == "bilstm";
  const int64_t embedding = separate ? width / 2 : width;

  phonemes_ =
      add_child<torch::nn::EmbeddingImpl>(*this, "phonemes", std::ssize(repertoire_.phonemes), embedding);
  phonemes_->weight.detach().mul_(0.3);
  notes_ = linear("notes", kNoteFeatures, embedding);
  lengths_ = linear("lengths", kLengthFeatures, embedding);
  for (int i = 0; i < (separate ? 3 : 1); ++i) {
    const auto stack =
        make_stack(architecture, embedding, width, size_in(config, "encoder_layers", 1, 32), 3, dropout);
    encoders_.push_back(register_module("encoder" + std::to_string(i), stack));
  }
  if (separate) encoder_output_ = linear("encoder_output", width, width);
  singers_ = add_child<torch::nn::EmbeddingImpl>(*this, "singers", std::ssize(repertoire_.singers), width);
  singers_->weight.detach().mul_(0.1);

  const int64_t duration_width = size_in(config, "duration_width", 1, 2048);
  duration_ = register_module(
      "duration", conv_stack({width, duration_width, duration_width, 1}, 3, torch::relu, dropout));
  positions_ = linear("positions", kFrameFeatures, width);

  const int64_t pitch_width = size_in(config, "pitch_width", 1, 2048);
  pitch_input_ = linear("pitch_input", width + 1, pitch_width);
  pitch_ = register_module("pitch", convnext_stack(pitch_width, 3, 9, dropout));
  pitch_output_ = linear("pitch_output", pitch_width, 2);

  decoder_input_ = linear("decoder_input", 2, width);
  decoder_ = register_module("decoder", make_stack(architecture, width, width,
                                                   size_in(config, "decoder_layers", 1, 32), 7, dropout));
  decoder_output_ = linear("decoder_output", width,
                           2 * (config.contains("latent") ? size_in(config, "latent", 4, 2048) : bands));
  if (const int64_t inner = size_in(config, "postnet_width", 0, 2048); inner > 0) {
    postnet_ = register_module("postnet", conv_stack({bands, inner, inner, inner, inner, bands}, 5,
                                                     torch::tanh, std::min(0.5, 5 * dropout)));
  }
}

void AcousticModel::set_mel_statistics(const Tensor& mean, const Tensor& deviation) {
  mean_.copy_(mean);
  deviation_.copy_(deviation);
}

Tensor AcousticModel::encode(const ScoreInput& score) {
  const std::array parts = {phonemes_->forward(score.phonemes), notes_->forward(score.notes),
                            lengths_->forward(score.lengths)};
  const Tensor singer = singers_->forward(score.singers).unsqueeze(1);
  if (encoders_.size() == 1)
    return encoders_[0]->forward(parts[0] + parts[1] + parts[2], score.mask) + singer;
  Tensor sum = encoders_[0]->forward(parts[0], score.mask);
  for (size_t i = 1; i < parts.size(); ++i) sum = sum + encoders_[i]->forward(parts[i], score.mask);
  return torch::leaky_relu(encoder_output_->forward(sum)) + singer;
}

Tensor AcousticModel::log_durations(const Tensor& encoded, const ScoreInput& score) {
  return duration_->forward(encoded, score.mask).squeeze(2).to(torch::kFloat) + 2;
}

Tensor AcousticModel::expand(const Tensor& encoded, const FrameInput& frames) {
  const Tensor rows =
      frames.phone + encoded.size(1) * torch::arange(encoded.size(0), encoded.device()).unsqueeze(1);
  return torch::embedding(encoded.flatten(0, 1), rows) + positions_->forward(frames.position);
}

PitchOutput AcousticModel::predict_pitch(const Tensor& expanded, const FrameInput& frames) {
  const Tensor slope = torch::constant_pad_nd(frames.melody.diff(), {1, 0}).clamp(-2, 2).unsqueeze(2);
  const Tensor hidden = pitch_->forward(pitch_input_->forward(torch::cat({expanded, slope}, 2)), frames.mask);
  const std::vector<Tensor> heads = pitch_output_->forward(hidden).to(torch::kFloat).unbind(2);
  return {.pitch = frames.melody + heads[0], .voicing = 2 * heads[1]};
}

std::vector<Tensor> AcousticModel::decoder_heads(const Tensor& expanded, const FrameInput& frames,
                                                 const Tensor& f0) {
  const Tensor voiced = (f0 > 0).to(torch::kFloat);
  const Tensor pitch = voiced * (pitch_of(f0).clamp(repertoire_.lowest, repertoire_.highest) - 57) / 6;
  const Tensor hidden =
      decoder_->forward(expanded + decoder_input_->forward(torch::stack({voiced, pitch}, 2)), frames.mask);
  return decoder_output_->forward(hidden).to(torch::kFloat).chunk(2, 2);
}

MelOutput AcousticModel::decode(const Tensor& expanded, const FrameInput& frames, const Tensor& f0) {
  const std::vector<Tensor> heads = decoder_heads(expanded, frames, f0);
  const Tensor noisy = torch::sigmoid(2 * heads[1] - 1);
  const Tensor ripple =
      (noisy + (1 - noisy) * comb_(f0) + 1e-4).log() * (recipe_.log_scale() * recipe_.power);
  const Tensor mel = mean_ + deviation_ * heads[0] + ripple;
  if (!postnet_) return {.mel = mel};
  return {.before_postnet = mel,
          .mel = mel + 0.1 * deviation_ * postnet_->forward((mel - mean_) / deviation_, frames.mask)};
}

}  // namespace kobushi
