// Models and checkpoints as safetensors files: named tensors and a description. See kobushi-model(5).
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/input.h"
#include "base/json.h"

namespace kobushi {

constexpr int kModelVersion = 1;

struct TensorBytes {
  std::string dtype;  // as safetensors names it: F32, F16, ...
  std::vector<int64_t> shape;
  std::string_view bytes;
};

using StoredTensors = std::map<std::string, TensorBytes>;

struct Safetensors {
  Json metadata;
  StoredTensors tensors;  // views into the file
};

size_t element_size(const std::string& dtype);
Safetensors parse_safetensors(std::string_view file);

class ModelFile {
 public:
  explicit ModelFile(Input input);

  const std::string& name() const { return name_; }
  // What the model is: its kind, recipe, networks, licence and credit.
  const Json& description() const { return description_; }
  // A field of the description. If it is absent, this is another kind of model, which the error calls no
  // `what`.
  const Json& part(const char* field, const char* what) const;
  // Views into this file.
  const StoredTensors& tensors() const { return tensors_; }

 private:
  void parse();

  std::string name_;
  MappedFile file_;
  Json description_;
  StoredTensors tensors_;
};

// `model` is a path, or the name of a bundled model, such as "voice".
std::string model_path(const std::string& model);
inline ModelFile open_model(const std::string& model) { return ModelFile(Input(model_path(model))); }

void write_model(const std::string& path, Json description, const StoredTensors& tensors);

}  // namespace kobushi
