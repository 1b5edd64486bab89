#pragma once

#include <memory>
#include <string>

#include "base/json.h"
#include "nn/torch.h"
#include "stream/recipe.h"

namespace kobushi {

class DetectorNetwork : public Module {
 public:
  // `mel` [batch, frames, bands] and `f0` [batch, frames] to logits [batch, frames, classes].
  virtual Tensor forward(const Tensor& mel, const Tensor& f0) = 0;
};

// `config` has the "architecture": "crnn" with "pitch" true or false, or "contour".
std::shared_ptr<DetectorNetwork> make_detector(const Json& config, const Recipe& recipe, int64_t classes);
bool takes_f0(const Json& config);

}  // namespace kobushi
