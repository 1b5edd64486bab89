#pragma once

#include "acoustic/inputs.h"
#include "nn/spectra.h"
#include "nn/stacks.h"
#include "stream/recipe.h"

namespace kobushi {

struct PitchOutput {
  Tensor pitch;    // [batch, frames], in semitones as notes are
  Tensor voicing;  // [batch, frames], a logit
};

struct MelOutput {
  Tensor before_postnet;  // undefined without a postnet
  Tensor mel;             // [batch, frames, bands], or VISinger's latent frames
};

// Encoder, duration predictor, expansion to frames, pitch predictor and Mel decoder. The architecture (conv,
// bilstm or transformer) decides what the encoder and the decoder are made of.
//
// The decoder gives an envelope and each band's share of harmonics; the harmonics themselves are drawn in
// from F0. So the Mel shows the pitch that is sung, inside the singer's range or not.
class AcousticModel : public Module {
 public:
  // `config` is from `acoustic_preset`, with a "repertoire".
  AcousticModel(const Json& config, const Recipe& recipe, double dropout = 0);

  const Repertoire& repertoire() const { return repertoire_; }
  torch::Device device() const { return mean_.device(); }
  // The longest excerpt that it should be given.
  int64_t span_frames() const { return span_frames_; }
  void set_mel_statistics(const Tensor& mean, const Tensor& deviation);
  // Values in a frame of its output.
  int64_t frame_width() const { return decoder_output_->options.out_features() / 2; }
  // [bands] each
  const Tensor& mel_mean() const { return mean_; }
  const Tensor& mel_deviation() const { return deviation_; }

  // [batch, phones, width]
  Tensor encode(const ScoreInput& score);
  // ln(frames + 1) as [batch, phones]
  Tensor log_durations(const Tensor& encoded, const ScoreInput& score);
  // [batch, frames, width]
  Tensor expand(const Tensor& encoded, const FrameInput& frames);
  PitchOutput predict_pitch(const Tensor& expanded, const FrameInput& frames);
  // `f0` is in Hz, 0 where unvoiced: the recording's in training, the predicted one in singing.
  virtual MelOutput decode(const Tensor& expanded, const FrameInput& frames, const Tensor& f0);
  // What stands in its output where nothing is sung.
  virtual Tensor silent_frame() { return torch::full_like(mean_, recipe_.silence()); }

 protected:
  // Two of [batch, frames, frame width]
  std::vector<Tensor> decoder_heads(const Tensor& expanded, const FrameInput& frames, const Tensor& f0);

 private:
  Recipe recipe_;
  Repertoire repertoire_;
  int64_t span_frames_;
  HarmonicComb comb_;
  Tensor mean_, deviation_;
  std::shared_ptr<torch::nn::EmbeddingImpl> phonemes_, singers_;
  std::shared_ptr<Linear> notes_, lengths_, encoder_output_, positions_, pitch_input_, pitch_output_,
      decoder_input_, decoder_output_;
  std::vector<std::shared_ptr<Stack>> encoders_;  // one for the sum of the embeddings, or one for each
  std::shared_ptr<Stack> duration_, pitch_, decoder_, postnet_;
};

// The description of an acoustic model that --acoustic names.
Json acoustic_preset(const std::string& name);

}  // namespace kobushi
