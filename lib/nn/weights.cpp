#include "nn/weights.h"

#include <algorithm>
#include <array>

#include "base/error.h"

namespace kobushi {
namespace {

using TypeName = std::pair<torch::ScalarType, std::string_view>;
constexpr std::array<TypeName, 7> kTypes = {{{torch::kFloat, "F32"},
                                             {torch::kHalf, "F16"},
                                             {torch::kBFloat16, "BF16"},
                                             {torch::kDouble, "F64"},
                                             {torch::kLong, "I64"},
                                             {torch::kInt, "I32"},
                                             {torch::kByte, "U8"}}};

Tensor copy_of(const TensorBytes& stored) {
  Tensor tensor =
      torch::empty(stored.shape, std::ranges::find(kTypes, stored.dtype, &TypeName::second)->first);
  stored.bytes.copy(static_cast<char*>(tensor.data_ptr()), stored.bytes.size());
  return tensor;
}

}  // namespace

NamedTensors weights_of(const Module& module, const std::string& prefix) {
  NamedTensors tensors;
  for (const auto& group : {module.named_parameters(), module.named_buffers()}) {
    for (const auto& item : group) tensors[prefix + item.key()] = item.value();
  }
  return tensors;
}

void load_tensors(const StoredTensors& tensors, const std::string& prefix, const NamedTensors& targets) {
  const torch::NoGradGuard no_grad;
  for (const auto& [name, stored] : tensors) {
    if (name.starts_with(prefix) && !targets.contains(name))
      throw Error("tensor {} belongs to no layer", name);
  }
  for (const auto& [name, target] : targets) {
    const auto stored = tensors.find(name);
    if (stored == tensors.end()) throw Error("tensor {} is missing", name);
    if (target.sizes() != stored->second.shape) {
      throw Error("tensor {} has the shape {}, not {}", name,
                  c10::str(torch::IntArrayRef(stored->second.shape)), c10::str(target.sizes()));
    }
    target.copy_(copy_of(stored->second));
    if (!std::isfinite(target.sum().item<double>())) throw Error("tensor {} holds NaN or infinity", name);
  }
}

void save_tensors(const std::string& path, const Json& description, const NamedTensors& tensors, bool half) {
  std::vector<Tensor> kept;
  StoredTensors stored;
  for (const auto& [name, tensor] : tensors) {
    const auto type = half && tensor.scalar_type() == torch::kFloat ? torch::kHalf : tensor.scalar_type();
    const Tensor& copy = kept.emplace_back(tensor.detach().to(torch::kCPU, type).contiguous());
    stored[name] = {.dtype = std::string(std::ranges::find(kTypes, type, &TypeName::first)->second),
                    .shape = copy.sizes().vec(),
                    .bytes = {static_cast<const char*>(copy.const_data_ptr()), copy.nbytes()}};
  }
  write_model(path, description, stored);
}

int64_t size_in(const Json& config, const std::string& field, int64_t low, int64_t high) {
  const int64_t size = config.at(field);
  if (size < low || size > high)
    throw Error("{} is {}, outside the limits of {} to {}", field, size, low, high);
  return size;
}

}  // namespace kobushi
