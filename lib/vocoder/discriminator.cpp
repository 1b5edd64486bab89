#include "vocoder/discriminator.h"

#include "vocoder/hifigan.h"

namespace kobushi {
namespace {

struct LayerShape {
  int64_t outputs;
  int64_t kernel;
  int64_t stride = 1;
  int64_t groups = 1;
};

std::vector<LayerShape> period_layers() {
  return {{32, 5, 3}, {128, 5, 3}, {512, 5, 3}, {1024, 5, 3}, {1024, 5}, {1, 3}};
}

std::vector<LayerShape> scale_layers() {
  return {{128, 15},         {128, 41, 2, 4},   {256, 41, 2, 16}, {512, 41, 4, 16},
          {1024, 41, 4, 16}, {1024, 41, 1, 16}, {1024, 5},        {1, 3}};
}

}  // namespace

// Looks at every `period`th sample, after halving the rate `poolings` times.
struct Discriminator::Critic : Module {
  Critic(const std::vector<LayerShape>& shapes, int64_t narrowing, int64_t sample_period, int pooling_count)
      : layers(add_child<ModuleVector<NormedConv>>(*this, "layers")),
        period(sample_period),
        poolings(pooling_count) {
    int64_t inputs = 1;
    for (const LayerShape& shape : shapes) {
      const int64_t outputs = shape.outputs == 1 ? 1 : std::max<int64_t>(4, shape.outputs / narrowing);
      const int64_t groups = std::max<int64_t>(1, shape.groups / narrowing);
      layers->add(ConvShape{.inputs = inputs,
                            .outputs = outputs,
                            .kernel = shape.kernel,
                            .stride = shape.stride,
                            .groups = groups},
                  period == 1 && poolings == 0 ? Norm::kSpectral : Norm::kWeight);
      inputs = outputs;
    }
  }

  FeatureMaps forward(Tensor x) const {
    const int64_t batch = x.size(0);
    for (int i = 0; i < poolings; ++i) x = torch::avg_pool1d(x, 4, 2, 2);
    // The paper's (k, 1) convolutions treat each phase alone, so the phases can join the batch.
    x = torch::reflection_pad1d(x, {0, (period - x.size(1) % period) % period});
    x = x.view({batch, -1, period}).transpose(1, 2).reshape({batch * period, 1, -1});
    FeatureMaps maps;
    for (const auto& layer : layers->items) {
      x = layer->forward(x);
      if (layer != layers->items.back()) x = torch::leaky_relu(x, kHifiGanSlope);
      maps.push_back(x.transpose(1, 2).reshape({batch, -1}));
    }
    return maps;
  }

  std::shared_ptr<ModuleVector<NormedConv>> layers;
  int64_t period;
  int poolings;
};

Discriminator::Discriminator(const std::string& preset)
    : critics_(add_child<ModuleVector<Critic>>(*this, "critics")) {
  const bool tiny = preset == "tiny";
  const int64_t narrowing = preset == "full" ? 1 : tiny ? 64 : 8;
  for (const int64_t period : tiny ? std::vector{2, 3} : std::vector{2, 3, 5, 7, 11})
    critics_->add(period_layers(), narrowing, period, 0);
  for (int poolings = 0; poolings < (tiny ? 1 : 3); ++poolings)
    critics_->add(scale_layers(), narrowing, 1, poolings);
}

std::vector<FeatureMaps> Discriminator::forward(const Tensor& audio) const {
  std::vector<FeatureMaps> maps;
  for (const auto& critic : critics_->items) maps.push_back(critic->forward(audio));
  return maps;
}

void Discriminator::power_iterate() {
  for (const auto& critic : critics_->items) {
    for (const auto& layer : critic->layers->items) layer->power_iterate();
  }
}

}  // namespace kobushi
