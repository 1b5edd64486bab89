#include "voice/voice_file.h"

#include <boost/crc.hpp>

#include "acoustic/visinger.h"
#include "base/error.h"
#include "nn/weights.h"

namespace kobushi {
namespace {

template <class Network>
std::shared_ptr<Network> with_weights(std::shared_ptr<Network> network, const StoredTensors& tensors,
                                      const char* prefix) {
  load_tensors(tensors, prefix, weights_of(*network, prefix));
  network->eval();
  return network;
}

}  // namespace

Recipe recipe_of(const ModelFile& file) {
  return at_place(file.name(), [&] { return file.part("recipe", "recipe").get<Recipe>(); });
}

Track frames_of(const ModelFile& file) {
  const Recipe recipe = recipe_of(file);
  return at_place(file.name(), [&]() -> Track {
    const Json& vocoder = file.part("vocoder", "vocoder");
    if (!vocoder.contains("latent")) return {.name = "mel", .width = recipe.bands, .recipe = recipe};
    boost::crc_32_type checksum;
    for (const auto& [name, tensor] : file.tensors()) {
      if (name.starts_with("vocoder.conv_pre"))
        checksum.process_bytes(tensor.bytes.data(), tensor.bytes.size());
    }
    return {.name = "latent",
            .width = vocoder["latent"],
            .recipe = recipe,
            .space = std::format("{:08x}", checksum())};
  });
}

std::shared_ptr<AcousticModel> load_acoustic_model(const ModelFile& file) {
  const Recipe recipe = recipe_of(file);
  return at_place(file.name(), [&] {
    return with_weights(make_acoustic_model(file.part("acoustic", "acoustic model"), recipe), file.tensors(),
                        kAcousticPrefix);
  });
}

std::shared_ptr<Vocoder> load_vocoder(const ModelFile& file, double dropout) {
  const Recipe recipe = recipe_of(file);
  return at_place(file.name(), [&] {
    return load_vocoder(file.part("vocoder", "vocoder"), recipe, file.tensors(), dropout);
  });
}

std::shared_ptr<Vocoder> load_vocoder(const Json& config, const Recipe& recipe, const StoredTensors& tensors,
                                      double dropout) {
  return with_weights(make_vocoder(config, recipe, dropout), tensors, kVocoderPrefix);
}

}  // namespace kobushi
