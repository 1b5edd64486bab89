#include "vocoder/vocoder.h"

#include <algorithm>

#include "base/error.h"
#include "vocoder/hifigan.h"
#include "vocoder/source_filter.h"

namespace kobushi {
namespace {

// Upsampling factors whose product is the hop: HiFi-GAN's own for its hop, else as even as can be.
std::vector<int> upsampling_rates(int hop, size_t stages) {
  if (hop == 256) return stages == 4 ? std::vector{8, 8, 2, 2} : std::vector{8, 8, 4};
  std::vector<int> primes;
  for (int factor = 2; hop > 1; ++factor) {
    for (; hop % factor == 0; hop /= factor) primes.insert(primes.begin(), factor);
  }
  std::vector<int> rates(stages, 1);
  for (const int prime : primes) *std::ranges::min_element(rates) *= prime;
  std::ranges::sort(rates, std::greater());
  return rates;
}

Json hifigan(const Recipe& recipe, int width, size_t stages, int convs_per_dilation,
             const std::vector<int>& kernels, const std::vector<std::vector<int>>& dilations) {
  Json config = {{"architecture", "hifigan"}, {"width", width}, {"convs_per_dilation", convs_per_dilation}};
  for (const int rate : upsampling_rates(recipe.hop, stages))
    config["stages"].push_back({{"rate", rate}, {"kernel", 2 * rate}});
  for (size_t i = 0; i < kernels.size(); ++i)
    config["blocks"].push_back({{"kernel", kernels[i]}, {"dilations", dilations[i]}});
  return config;
}

}  // namespace

Json vocoder_preset(const std::string& name, const Recipe& recipe) {
  const std::vector<std::vector<int>> usual(3, {1, 3, 5});
  if (name == "hifigan-v1") return hifigan(recipe, 512, 4, 2, {3, 7, 11}, usual);
  if (name == "hifigan-v2") return hifigan(recipe, 128, 4, 2, {3, 7, 11}, usual);
  if (name == "hifigan-v3") return hifigan(recipe, 256, 3, 1, {3, 5, 7}, {{1, 2}, {2, 6}, {3, 12}});
  if (name == "hifigan-tiny") return hifigan(recipe, 32, 3, 1, {3}, {{1, 3}});
  if (name == "source-filter")
    return {{"architecture", "source-filter"}, {"width", 192}, {"layers", 5}, {"points", 128}};
  if (name == "source-filter-fine")
    return {{"architecture", "source-filter"},
            {"width", 192},
            {"layers", 5},
            {"points", 128},
            {"local_width", 16}};
  if (name == "source-filter-tiny")
    return {{"architecture", "source-filter"}, {"width", 32}, {"layers", 1}, {"points", 32}};
  throw Error("unknown vocoder '{}'", name);
}

std::shared_ptr<Vocoder> make_vocoder(const Json& config, const Recipe& recipe, double dropout) {
  const std::string architecture = config.at("architecture");
  if (architecture == "source-filter") return std::make_shared<SourceFilter>(config, recipe, dropout);
  if (architecture == "hifigan") return std::make_shared<HifiGan>(config, recipe);
  throw Error("unknown vocoder architecture '{}'; update Kobushi", architecture);
}

}  // namespace kobushi
