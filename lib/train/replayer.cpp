#include "train/replayer.h"

#include "base/error.h"
#include "nn/device.h"

#ifdef KOBUSHI_CUDA
#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDAStream.h>
#endif

namespace kobushi {
namespace {

constexpr int kPlainRuns = 2;  // in which cuDNN and cuFFT make their plans

#ifdef KOBUSHI_CUDA
void leave_default_stream(torch::Device device) {
  c10::cuda::set_device(device.index());
  c10::cuda::device_synchronize();
  c10::cuda::setCurrentCUDAStream(c10::cuda::getStreamFromPool(false, device.index()));
}

// Returns what replays `work`. The graphs never run at once, so they share their memory.
std::function<void()> record(const std::function<void()>& work) {
  static const at::cuda::MempoolId_t pool = at::cuda::graph_pool_handle();
  const auto graph = std::make_shared<at::cuda::CUDAGraph>();
  c10::cuda::device_synchronize();
  graph->capture_begin(pool, cudaStreamCaptureModeThreadLocal);  // NCCL's watchdog may go on meanwhile
  work();
  graph->capture_end();
  return [graph] { graph->replay(); };
}
#else
void leave_default_stream(torch::Device /*device*/) {}

std::function<void()> record(const std::function<void()>& /*work*/) { throw Error("this build has no CUDA"); }
#endif

// Without the autograd graph, which would keep the passes' memory.
Gradients detached(Gradients gradients) {
  for (auto& [name, loss] : gradients.losses) loss = loss.detach();
  return gradients;
}

}  // namespace

struct Replayer::Recording {
  int runs = 0;
  std::vector<Tensor> inputs;
  Gradients outputs;
  std::function<void()> replay;
};

Replayer::Replayer(torch::Device device, bool eager) : device_(device), records_(device.is_cuda() && !eager) {
  if (!records_) return;
  leave_default_stream(device);
  at::globalContext().setBenchmarkCuDNN(true);
}

Gradients Replayer::run(int variant, const std::vector<Tensor*>& inputs,
                        const std::function<Gradients()>& passes) {
  if (!records_) {
    move_to(device_, inputs);
    return detached(passes());
  }
  std::vector<int64_t> key = {variant};
  for (const Tensor* input : inputs) key.insert(key.end(), input->sizes().begin(), input->sizes().end());
  std::shared_ptr<Recording>& recording = recordings_[key];
  if (!recording) {
    recording = std::make_shared<Recording>();
    for (const Tensor* input : inputs) recording->inputs.push_back(torch::empty_like(*input, device_));
  }
  for (size_t i = 0; i < inputs.size(); ++i) *inputs[i] = recording->inputs[i].copy_(*inputs[i], true);
  if (recording->runs++ < kPlainRuns) return detached(passes());
  if (!recording->replay) recording->replay = record([&] { recording->outputs = detached(passes()); });
  recording->replay();
  return recording->outputs;
}

}  // namespace kobushi
