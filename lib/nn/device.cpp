#include "nn/device.h"

#include <ATen/autocast_mode.h>
#include <malloc.h>
#include <torch/cuda.h>

#include "base/error.h"
#include "base/text.h"

namespace kobushi {

torch::Device choose_device(const std::string& name, int preferred_gpu) {
  if (name == "cpu") return torch::kCPU;
  const int gpus = static_cast<uint8_t>(torch::cuda::device_count());
  if (name == "auto" && gpus == 0) return torch::kCPU;
  std::optional<double> index = preferred_gpu;
  if (name != "auto" && name != "cuda")
    index = name.starts_with("cuda:") ? parse_number(name.substr(5)) : std::nullopt;
  if (!index || *index < 0 || *index != std::floor(*index)) {
    throw UsageError("--device takes auto, cpu, cuda or cuda:N, not '{}'", name);
  }
  if (*index >= gpus)
    throw Error("GPU {} was asked for, but this LibTorch sees {} GPUs; use --device cpu", *index, gpus);
  return {torch::kCUDA, static_cast<torch::DeviceIndex>(*index)};
}

void keep_freed_memory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 1 << 30);
}

torch::Device prepare_to_infer(const std::string& device_name) {
  torch::set_num_threads(1);
  keep_freed_memory();
  return choose_device(device_name);
}

void move_to(torch::Device device, const std::vector<Tensor*>& tensors) {
  for (Tensor* tensor : tensors) *tensor = tensor->to(device);
}

const Tensor& Constant::beside(const Tensor& other) const {
  if (other.is_cpu()) return values_;
  std::call_once(*copied_, [&] {
    const c10::InferenceMode for_training_too(false);
    *copy_ = values_.to(other.device());
  });
  return *copy_;
}

Autocast::Autocast(torch::Device device, bool enabled)
    : type_(device.type()), was_enabled_(at::autocast::is_autocast_enabled(type_)) {
  at::autocast::set_autocast_dtype(type_, torch::kBFloat16);
  at::autocast::set_autocast_enabled(type_, enabled);
}

Autocast::~Autocast() {
  at::autocast::set_autocast_enabled(type_, was_enabled_);
  if (!was_enabled_) at::autocast::clear_cache();  // it holds copies of weights that are about to change
}

}  // namespace kobushi
