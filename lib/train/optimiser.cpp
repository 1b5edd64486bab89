#include "train/optimiser.h"

#include <numbers>

#include <torch/csrc/autograd/autograd.h>

namespace kobushi {

AdamW::AdamW(const Module& module, const AdamOptions& options) : options_(options) {
  for (const bool decayed : {true, false}) {
    for (const auto& item : module.named_parameters()) {
      if ((item.value().dim() > 1 && !item.key().ends_with("weight_g")) != decayed) continue;
      names_.push_back(item.key());
      parameters_.push_back(item.value());
      means_.push_back(torch::zeros_like(item.value()));
      squares_.push_back(torch::zeros_like(item.value()));
    }
    if (decayed) decayed_ = parameters_.size();
  }
  steps_ = torch::zeros({}, parameters_.at(0).options());
}

Tensor AdamW::step(const std::vector<Tensor>& gradients, double rate) {
  const torch::NoGradGuard no_grad;
  Tensor norm = torch::stack(torch::_foreach_norm(gradients)).norm();
  std::optional<Tensor> divisor;
  if (options_.clip_norm > 0) divisor = (norm / options_.clip_norm).clamp_min(1);
  steps_.add_(1);
  const auto update = [&](size_t first, size_t count, double decay) {
    if (count == 0) return;
    const auto part = [&](const std::vector<Tensor>& all) {
      return torch::TensorList(all).slice(first, count);
    };
    torch::_fused_adamw_(part(parameters_), part(gradients), part(means_), part(squares_), {},
                         std::vector(count, steps_), rate, options_.beta1, options_.beta2, decay,
                         options_.epsilon, false, false, divisor);
  };
  update(0, decayed_, options_.weight_decay);
  update(decayed_, parameters_.size() - decayed_, 0);
  return norm;
}

NamedTensors AdamW::state(const std::string& prefix) const {
  NamedTensors tensors = {{prefix + "steps", steps_}};
  for (size_t i = 0; i < names_.size(); ++i) {
    tensors[prefix + "mean." + names_[i]] = means_[i];
    tensors[prefix + "square." + names_[i]] = squares_[i];
  }
  return tensors;
}

double cosine_decay(int64_t step, int64_t steps) {
  const double done = (static_cast<double>(step) + 0.5) / static_cast<double>(steps);
  return std::min(1.0, done / 0.04) * (0.5 + 0.5 * std::cos(std::numbers::pi * done));
}

std::vector<Tensor> gradients_of(const Tensor& loss, const std::vector<Tensor>& parameters, bool keep_graph) {
  std::vector<Tensor> gradients = torch::autograd::grad({loss}, parameters, {}, keep_graph, false, true);
  for (size_t i = 0; i < gradients.size(); ++i) {
    // The fused update walks memory in order, and scales gradients in place: each needs its own, laid out
    // plainly.
    Tensor& gradient = gradients[i];
    if (!gradient.defined()) gradient = torch::zeros_like(parameters[i]);
    const bool is_own = gradient.use_count() == 1 && gradient.storage().use_count() == 1;
    if (!is_own || gradient.strides() != parameters[i].strides())
      gradient = torch::empty_like(parameters[i]).copy_(gradient);
  }
  return gradients;
}

}  // namespace kobushi
