// The parts of LibTorch that we use. This header is precompiled, and the mains never see it.
#pragma once

#include <span>

#include <torch/nn/functional.h>
#include <torch/nn/modules.h>
#include <torch/types.h>
#include <torch/utils.h>

namespace kobushi {

using torch::Tensor;
using Module = torch::nn::Module;

// A tensor of `shape` with a copy of `values`.
template <class Values>
Tensor tensor_of(const Values& values, torch::IntArrayRef shape) {
  using Value = std::remove_cv_t<typename Values::value_type>;
  return torch::from_blob(const_cast<Value*>(values.data()), shape, torch::dtype<Value>()).clone();
}

inline std::vector<float> floats_of(const Tensor& tensor) {
  const Tensor flat = tensor.to(torch::kCPU, torch::kFloat).contiguous();
  return {flat.const_data_ptr<float>(), flat.const_data_ptr<float>() + flat.numel()};
}

// The memory of a contiguous float32 tensor on the CPU.
inline std::span<float> values_of(const Tensor& tensor) {
  return {tensor.data_ptr<float>(), static_cast<size_t>(tensor.numel())};
}

// Makes a module from `arguments`, and registers it with `parent`.
template <class Child, class... Arguments>
std::shared_ptr<Child> add_child(Module& parent, const std::string& name, Arguments&&... arguments) {
  return parent.register_module(name, std::make_shared<Child>(std::forward<Arguments>(arguments)...));
}

// Modules of one type, whose weights are named "0.weight", "1.weight" and so on.
template <class Child>
struct ModuleVector : Module {
  template <class... Arguments>
  void add(Arguments&&... arguments) {
    items.push_back(
        add_child<Child>(*this, std::to_string(items.size()), std::forward<Arguments>(arguments)...));
  }

  std::vector<std::shared_ptr<Child>> items;
};

}  // namespace kobushi
