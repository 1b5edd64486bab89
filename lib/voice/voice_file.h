// The networks of a voice in a model file.
#pragma once

#include "acoustic/model.h"
#include "model/model_file.h"
#include "stream/utterance.h"
#include "vocoder/vocoder.h"

namespace kobushi {

constexpr const char* kAcousticPrefix = "acoustic.";
constexpr const char* kVocoderPrefix = "vocoder.";

// These throw, naming the file, if it is another kind of model.
Recipe recipe_of(const ModelFile& file);
// What its acoustic model passes to its vocoder: mel, or latent.
Track frames_of(const ModelFile& file);
std::shared_ptr<AcousticModel> load_acoustic_model(const ModelFile& file);
std::shared_ptr<Vocoder> load_vocoder(const ModelFile& file, double dropout = 0);

std::shared_ptr<Vocoder> load_vocoder(const Json& config, const Recipe& recipe, const StoredTensors& tensors,
                                      double dropout = 0);

}  // namespace kobushi
