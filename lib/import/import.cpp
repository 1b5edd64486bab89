#include "import/import.h"

#include <filesystem>

#include "base/bytes.h"
#include "base/error.h"
#include "base/text.h"
#include "base/yaml.h"
#include "checkpoint/families.h"
#include "voice/voice_file.h"

namespace kobushi {
namespace {

std::string given_or_beside(const std::string& given, const std::string& checkpoint,
                            const std::vector<std::string>& names, const char* flag) {
  if (!given.empty()) return given;
  for (const std::string& name : names) {
    if (const auto path = std::filesystem::path(checkpoint).replace_filename(name);
        std::filesystem::exists(path))
      return path;
  }
  throw UsageError("there is no {} beside the checkpoint; name it with {}", join(names, " or "), flag);
}

Json read_config(const std::string& path) {
  return parse_text_file(Input(path), [](const std::string& text) {
    return trim(text).starts_with('{') ? parse_json(text) : parse_yaml(text);
  });
}

}  // namespace

Json import_vocoder(const std::string& checkpoint, const ImportOptions& options, const std::string& output) {
  Input input(checkpoint);
  at_place(checkpoint, [&] { check_checkpoint_size(input.size()); });
  const MappedFile file(input);
  const std::string config_path =
      given_or_beside(options.config, checkpoint, {"config.json", "config.yml", "config.yaml"}, "--config");
  const Json config = read_config(config_path);
  const std::string both = std::format("{} with {}", input.name(), config_path);
  ForeignVocoder vocoder = at_place(both, [&] { return translate_vocoder(file.bytes(), config); });
  if (!options.statistics.empty() || !vocoder.weights.contains("mean")) {
    for (auto& [name, array] : read_statistics(
             given_or_beside(options.statistics, checkpoint, {"stats.h5", "stats.npy"}, "--stats"))) {
      vocoder.weights[name] = std::move(array);
    }
  }
  StoredTensors tensors;
  for (const auto& [name, array] : vocoder.weights)
    tensors[kVocoderPrefix + name] = {.dtype = "F32", .shape = array.shape, .bytes = bytes_of(array.values)};
  const bool takes_f0 =
      at_place(both, [&] { return load_vocoder(vocoder.network, vocoder.recipe, tensors)->takes_f0(); });
  Json description = {
      {"kind", "vocoder"},          {"family", vocoder.family},
      {"recipe", vocoder.recipe},   {"tracks", takes_f0 ? Json{"mel", "f0"} : Json::array({"mel"})},
      {"vocoder", vocoder.network}, {"licence", options.licence},
      {"credit", options.credit}};
  write_model(output, description, tensors);
  return description;
}

}  // namespace kobushi
