#include "voice/voice_file.h"

#include "base/error.h"
#include "nn/weights.h"

namespace kobushi {
namespace {

const Json& part_of(const ModelFile& file, const char* part, const char* what) {
  if (!file.description().contains(part)) {
    throw Error("holds no {}: it is a {} model", what, file.description().value("kind", "nameless"));
  }
  return file.description()[part];
}

template <class Network>
std::shared_ptr<Network> with_weights(std::shared_ptr<Network> network, const ModelFile& file,
                                      const char* prefix) {
  load_tensors(file, prefix, weights_of(*network, prefix));
  network->eval();
  return network;
}

}  // namespace

Recipe recipe_of(const ModelFile& file) {
  return at_place(file.name(), [&] { return part_of(file, "recipe", "recipe").get<Recipe>(); });
}

std::shared_ptr<AcousticModel> load_acoustic_model(const ModelFile& file) {
  const Recipe recipe = recipe_of(file);
  return at_place(file.name(), [&] {
    return with_weights(std::make_shared<AcousticModel>(part_of(file, "acoustic", "acoustic model"), recipe),
                        file, kAcousticPrefix);
  });
}

std::shared_ptr<Vocoder> load_vocoder(const ModelFile& file) {
  const Recipe recipe = recipe_of(file);
  return at_place(file.name(), [&] {
    return with_weights(make_vocoder(part_of(file, "vocoder", "vocoder"), recipe), file, kVocoderPrefix);
  });
}

}  // namespace kobushi
