#include "train/team.h"

#include <cstdlib>

#include <unistd.h>

#ifdef KOBUSHI_MPI
#include <mpi.h>
#endif
#ifdef USE_C10D_NCCL
#include <c10/cuda/CUDAFunctions.h>
#include <torch/csrc/distributed/c10d/PrefixStore.hpp>
#include <torch/csrc/distributed/c10d/ProcessGroupNCCL.hpp>
#include <torch/csrc/distributed/c10d/TCPStore.hpp>
#endif

#include "base/error.h"
#include "base/text.h"
#include "nn/device.h"

namespace kobushi {
namespace {

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

int environment_number(const char* name, int absent) {
  return static_cast<int>(parse_number(environment(name)).value_or(absent));
}

}  // namespace

Team::Team(const std::string& device_name) {
  if (std::max(environment_number("OMPI_COMM_WORLD_SIZE", 1), environment_number("PMI_SIZE", 1)) > 1) {
    join_mpi();
  } else if (!environment("MASTER_ADDR").empty()) {  // torchrun
    rank_ = environment_number("RANK", 0);
    size_ = environment_number("WORLD_SIZE", 1);
    local_rank_ = environment_number("LOCAL_RANK", 0);
    local_size_ = environment_number("LOCAL_WORLD_SIZE", 1);
  }
  device_ = choose_device(device_name, local_rank_);
  if (size_ > 1 && device_.is_cuda()) join_nccl();
  if (size_ > 1 && device_.is_cpu() && !uses_mpi_)
    throw UsageError("torchrun is for GPUs; start CPU processes with mpirun");
}

#ifdef KOBUSHI_MPI

void Team::join_mpi() {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  uses_mpi_ = true;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL, &machine);
  MPI_Comm_rank(machine, &local_rank_);
  MPI_Comm_size(machine, &local_size_);
  MPI_Comm_free(&machine);
}

// A member that fails must leave without finalising: that would wait for the others, who wait for it.
// mpirun ends the job when it sees the failure.
Team::~Team() {
  if (uses_mpi_ && std::uncaught_exceptions() == 0) MPI_Finalize();
}

#else

void Team::join_mpi() { throw Error("started by mpirun, but built without MPI"); }

Team::~Team() = default;

#endif

#ifdef USE_C10D_NCCL

struct Team::Nccl {
  c10::intrusive_ptr<c10d::ProcessGroupNCCL> group;

  ~Nccl() { std::uncaught_exceptions() == 0 ? group->shutdown() : group->abort(); }
};

void Team::join_nccl() {
  c10::cuda::set_device(device_.index());
  c10d::TCPStoreOptions options;
  options.port = environment_number("MASTER_PORT", 0);
  options.isServer = leads() && environment("TORCHELASTIC_USE_AGENT_STORE") != "True";
  options.waitWorkers = false;
  c10::intrusive_ptr<c10d::TCPStore> store;
  std::string host = environment("MASTER_ADDR");
  if (uses_mpi_) {  // the leader opens a store on a free port, and tells the others over MPI
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    if (leads()) store = c10::make_intrusive<c10d::TCPStore>(name.data(), options);
    std::vector<double> address(name.begin(), name.end());
    address.push_back(store ? store->getPort() : 0);
    address = leaders(address);
    host.assign(address.begin(), std::ranges::find(address, 0));
    options.port = static_cast<uint16_t>(address.back());
  }
  if (!store) store = c10::make_intrusive<c10d::TCPStore>(host, options);
  const auto attempt =
      c10::make_intrusive<c10d::PrefixStore>("kobushi" + environment("TORCHELASTIC_RESTART_COUNT"), store);
  nccl_ = std::make_shared<Nccl>(c10::make_intrusive<c10d::ProcessGroupNCCL>(attempt, rank_, size_));
}

#else

void Team::join_nccl() {
  nccl_ = nullptr;
  throw Error("several GPUs need NCCL, and this LibTorch has none");
}

#endif

void Team::add_up([[maybe_unused]] const Tensor& values) const {
  if (size_ == 1) return;
#ifdef USE_C10D_NCCL
  if (nccl_) {
    std::vector<Tensor> on_gpu = {values.to(device_)};
    nccl_->group->allreduce(on_gpu)->wait();
    values.copy_(on_gpu[0]);
    return;
  }
#endif
#ifdef KOBUSHI_MPI
  MPI_Allreduce(MPI_IN_PLACE, values.data_ptr(), static_cast<int>(values.numel()),
                values.scalar_type() == torch::kDouble ? MPI_DOUBLE : MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
#endif
}

void Team::average(const std::vector<Tensor>& tensors) const {
  if (size_ == 1 || tensors.empty()) return;
  const torch::NoGradGuard no_grad;
  std::vector<Tensor> flat;
  for (const Tensor& tensor : tensors) flat.push_back(tensor.flatten());
  const Tensor joined = torch::cat(flat);
  add_up(joined);
  joined.div_(size_);
  int64_t offset = 0;
  for (const Tensor& tensor : tensors) {
    tensor.copy_(joined.narrow(0, offset, tensor.numel()).view(tensor.sizes()));
    offset += tensor.numel();
  }
}

void Team::follow_leader(const std::vector<Tensor>& tensors) const {
  if (size_ == 1) return;
  const torch::NoGradGuard no_grad;
  for (const Tensor& tensor : tensors) {
    const Tensor share = leads() ? tensor.to(torch::kDouble).contiguous()
                                 : torch::zeros(tensor.sizes(), tensor.options().dtype(torch::kDouble));
    add_up(share);
    tensor.copy_(share);
  }
}

std::vector<double> Team::sum(const std::vector<double>& values) const {
  if (size_ == 1 || values.empty()) return values;
  const Tensor total = tensor_of(values, {std::ssize(values)});
  add_up(total);
  return {total.data_ptr<double>(), total.data_ptr<double>() + values.size()};
}

std::vector<double> Team::leaders(const std::vector<double>& values) const {
  const auto count = static_cast<size_t>(sum({leads() ? static_cast<double>(values.size()) : 0})[0]);
  return sum(leads() ? values : std::vector<double>(count));
}

}  // namespace kobushi
