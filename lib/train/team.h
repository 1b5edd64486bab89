#pragma once

#include <memory>
#include <string>
#include <vector>

#include "nn/torch.h"

namespace kobushi {

// The processes that train one model together: those that mpirun or torchrun started, or this one alone.
// Numbers travel over MPI between CPUs, and over NCCL between GPUs. Every member must make the same calls.
class Team {
 public:
  explicit Team(const std::string& device_name);
  Team(const Team&) = delete;
  Team& operator=(const Team&) = delete;
  ~Team();

  int rank() const { return rank_; }
  int size() const { return size_; }
  // How many members share this machine.
  int local_size() const { return local_size_; }
  bool leads() const { return rank_ == 0; }
  torch::Device device() const { return device_; }

  // In place: each tensor becomes the mean of all members' tensors.
  void average(const std::vector<Tensor>& tensors) const;
  // In place: each tensor becomes the leader's.
  void follow_leader(const std::vector<Tensor>& tensors) const;
  std::vector<double> leaders(const std::vector<double>& values) const;
  std::vector<double> sum(const std::vector<double>& values) const;

 private:
  void join_mpi();
  void join_nccl();
  void add_up(const Tensor& values) const;

  int rank_ = 0;
  int size_ = 1;
  int local_rank_ = 0;
  int local_size_ = 1;
  bool uses_mpi_ = false;
  torch::Device device_ = torch::kCPU;
  struct Nccl;
  std::shared_ptr<Nccl> nccl_;
};

}  // namespace kobushi
