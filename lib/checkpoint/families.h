// The HiFi-GAN vocoders that others have trained, in our terms.
#pragma once

#include <string>

#include "base/json.h"
#include "checkpoint/checkpoint.h"
#include "stream/recipe.h"

namespace kobushi {

struct ForeignVocoder {
  std::string family;  // hifigan, parallel-wavegan, speecht5 or nsf-hifigan
  Recipe recipe;
  Json network;    // as `make_vocoder` takes it
  Arrays weights;  // under our names, with weight norm's g and v
};

// `config` is the family's own file, as JSON. ParallelWaveGAN's vocoders still need "mean" and "scale" among
// the weights.
ForeignVocoder translate_vocoder(std::string_view checkpoint, const Json& config);

// ParallelWaveGAN's stats.h5 or stats.npy, as the weights "mean" and "scale".
Arrays read_statistics(const std::string& path);

}  // namespace kobushi
