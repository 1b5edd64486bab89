// Modules to and from model files.
#pragma once

#include <map>
#include <string>

#include "model/model_file.h"
#include "nn/torch.h"

namespace kobushi {

using NamedTensors = std::map<std::string, Tensor>;

// The parameters and buffers themselves, not copies, each under `prefix` + its name.
NamedTensors weights_of(const Module& module, const std::string& prefix);

// Strict: the stored tensors under `prefix` must be just those of `targets`, in their shapes, and finite.
void load_tensors(const StoredTensors& tensors, const std::string& prefix, const NamedTensors& targets);

// With `half`, float32 values are stored as float16.
void save_tensors(const std::string& path, const Json& description, const NamedTensors& tensors,
                  bool half = false);

// A size from a model's description; throws unless it is from `low` to `high`.
int64_t size_in(const Json& config, const std::string& field, int64_t low, int64_t high);

}  // namespace kobushi
