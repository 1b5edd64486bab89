#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/json.h"
#include "cli/option.h"
#include "stream/recipe.h"

namespace kobushi {

// --for MODEL, and an option for every field of the recipe, which overrides the model's.
class RecipeOptions {
 public:
  cli::Options table();

  Recipe recipe() const;
  bool for_detector() const;
  // The tracks that the model takes.
  std::vector<std::string> tracks() const;

 private:
  Json description() const;

  std::string model_ = "voice";
  std::map<std::string, Json> overrides_;
};

}  // namespace kobushi
