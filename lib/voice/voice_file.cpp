#include "voice/voice_file.h"

#include "base/error.h"
#include "nn/weights.h"

namespace kobushi {
namespace {

template <class Network>
std::shared_ptr<Network> with_weights(std::shared_ptr<Network> network, const ModelFile& file,
                                      const char* prefix) {
  load_tensors(file, prefix, weights_of(*network, prefix));
  network->eval();
  return network;
}

}  // namespace

Recipe recipe_of(const ModelFile& file) {
  return at_place(file.name(), [&] { return file.part("recipe", "recipe").get<Recipe>(); });
}

std::shared_ptr<AcousticModel> load_acoustic_model(const ModelFile& file) {
  const Recipe recipe = recipe_of(file);
  return at_place(file.name(), [&] {
    return with_weights(std::make_shared<AcousticModel>(file.part("acoustic", "acoustic model"), recipe),
                        file, kAcousticPrefix);
  });
}

std::shared_ptr<Vocoder> load_vocoder(const ModelFile& file, double dropout) {
  const Recipe recipe = recipe_of(file);
  return at_place(file.name(), [&] {
    return with_weights(make_vocoder(file.part("vocoder", "vocoder"), recipe, dropout), file, kVocoderPrefix);
  });
}

}  // namespace kobushi
