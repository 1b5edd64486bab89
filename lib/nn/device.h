#pragma once

#include <mutex>
#include <string>

#include "nn/torch.h"

namespace kobushi {

// `name` is auto, cpu, cuda or cuda:N. Without a number, the GPU is `preferred_gpu`.
torch::Device choose_device(const std::string& name, int preferred_gpu = 0);

// Makes malloc keep the blocks of freed tensors for the next ones. By default it returns them to the kernel,
// and faulting the pages in again costs as much as the arithmetic.
void keep_freed_memory();

// Chooses the device, for a program that runs networks on several threads of its own.
torch::Device prepare_to_infer(const std::string& device_name);

// Replaces each of `tensors` by its copy on `device`.
void move_to(torch::Device device, const std::vector<Tensor*>& tensors);

// A table that is no weight. It is copied to a GPU once, when it is first needed there.
class Constant {
 public:
  Constant() = default;
  explicit Constant(Tensor values) : values_(std::move(values)) {}

  // On the device of `other`.
  const Tensor& beside(const Tensor& other) const;

 private:
  Tensor values_;
  std::shared_ptr<std::once_flag> copied_ = std::make_shared<std::once_flag>();
  std::shared_ptr<Tensor> copy_ = std::make_shared<Tensor>();
};

// While it lives, this thread keeps no gradients and does all of its work itself. Whole chunks on separate
// threads stay in cache, and need none of the waiting that dividing each operation would.
class InferenceThread {
 public:
  InferenceThread() { torch::init_num_threads(); }

 private:
  c10::InferenceMode mode_;
};

// While it lives, matrix products and convolutions on this thread run in bfloat16, or in float32 if not
// `enabled`.
class Autocast {
 public:
  Autocast(torch::Device device, bool enabled);
  Autocast(const Autocast&) = delete;
  Autocast& operator=(const Autocast&) = delete;
  ~Autocast();

 private:
  torch::DeviceType type_;
  bool was_enabled_;
};

}  // namespace kobushi
