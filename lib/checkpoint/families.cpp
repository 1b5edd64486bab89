#include "checkpoint/families.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <numeric>

#include "base/error.h"
#include "base/text.h"
#include "base/yaml.h"

namespace kobushi {
namespace {

bool is_set(const Json& config, const char* key) { return config.contains(key) && !config[key].is_null(); }

double number(const Json& config, const char* key, std::optional<double> absent = std::nullopt) {
  if (!is_set(config, key) && !absent) throw Error("the config has no {}", key);
  return is_set(config, key) ? at_place(key, [&] { return yaml_number(config[key]); }) : *absent;
}

int whole(double value) {
  if (value != std::floor(value) || std::abs(value) > 1e9)
    throw Error("{} in the config is no whole number", value);
  return static_cast<int>(value);
}

bool is_on(const Json& config, const char* key, bool absent) {
  return is_set(config, key) ? config[key] == true || lower(dump_json(config[key])) == "\"true\"" : absent;
}

std::vector<int> whole_numbers(const Json& list) {
  std::vector<int> values;
  for (const Json& item : list) values.push_back(whole(yaml_number(item)));
  return values;
}

// `keys` name the width, the rates, their kernels, the blocks' kernels and their dilations.
Json network_of(const Json& config, const std::array<const char*, 5>& keys, int convs_per_dilation,
                bool pads_less) {
  for (const char* key : keys) {
    if (!is_set(config, key)) throw Error("the config has no {}", key);
  }
  Json network = {{"architecture", "hifigan"},
                  {"width", whole(number(config, keys[0]))},
                  {"convs_per_dilation", convs_per_dilation}};
  const std::vector<int> rates = whole_numbers(config[keys[1]]);
  const std::vector<int> kernels = whole_numbers(config[keys[2]]);
  const std::vector<int> block_kernels = whole_numbers(config[keys[3]]);
  if (rates.size() != kernels.size() || block_kernels.size() > config[keys[4]].size())
    throw Error("the config's lists differ in length");
  for (size_t i = 0; i < rates.size(); ++i) {
    network["stages"].push_back({{"rate", rates[i]}, {"kernel", kernels[i]}});
    if (pads_less && (kernels[i] - rates[i]) % 2 != 0) network["stages"].back()["pads_less"] = true;
  }
  for (size_t i = 0; i < block_kernels.size(); ++i)
    network["blocks"].push_back(
        {{"kernel", block_kernels[i]}, {"dilations", whole_numbers(config[keys[4]].at(i))}});
  return network;
}

constexpr std::array kOriginalKeys = {"upsample_initial_channel", "upsample_rates", "upsample_kernel_sizes",
                                      "resblock_kernel_sizes", "resblock_dilation_sizes"};

Recipe recipe_of(const Json& config, const char* fft, const char* window, const char* padding) {
  const double rate = number(config, "sampling_rate");
  return {.rate = whole(rate),
          .fft = whole(number(config, fft)),
          .window = whole(number(config, window, number(config, fft))),
          .hop = whole(number(config, "hop_size")),
          .padding = padding,
          .bands = whole(number(config, "num_mels")),
          .fmin = number(config, "fmin", 0),
          .fmax = number(config, "fmax", rate / 2)};
}

ForeignVocoder original_family(const Json& config, const Arrays& weights) {
  const int convs = number(config, "resblock", 1) == 1 ? 2 : 1;
  ForeignVocoder vocoder{.family = "hifigan",
                         .recipe = recipe_of(config, "n_fft", "win_size", "hop"),
                         .network = network_of(config, kOriginalKeys, convs, true)};
  for (Json& block : vocoder.network["blocks"]) {  // the authors' blocks read only this many
    while (std::ssize(block["dilations"]) > convs + 1) block["dilations"].erase(convs + 1);
  }
  const bool mini = weights.contains("source_conv.bias");
  if (!mini && !weights.contains("merge.bias")) {
    vocoder.recipe.epsilon = 1e-9;
    return vocoder;
  }
  if (vocoder.recipe.window != vocoder.recipe.fft)
    throw Error("an NSF-HiFiGAN whose win_size is not its n_fft cannot be imported");
  vocoder.family = "nsf-hifigan";
  vocoder.network.update(
      {{"source", mini ? "sine" : "harmonics"}, {"noise", number(config, "noise_sigma", 0)}});
  return vocoder;
}

ForeignVocoder parallel_wavegan_family(const Json& config) {
  if (config.value("generator_type", "") != "HiFiGANGenerator")
    throw Error("the generator_type is not HiFiGANGenerator, the only one that can be imported");
  const Json& generator = config["generator_params"];
  if (is_on(generator, "use_causal_conv", false) ||
      generator.value("nonlinear_activation", "LeakyReLU") != "LeakyReLU" ||
      number(generator.value("nonlinear_activation_params", Json()), "negative_slope", 0.1) != 0.1 ||
      config.value("window", "hann") != "hann") {
    throw Error(
        "only a generator with a Hann window, LeakyReLU of slope 0.1 and no causal convolutions can be "
        "imported");
  }
  const std::array keys = {"channels", "upsample_scales", "upsample_kernel_sizes", "resblock_kernel_sizes",
                           "resblock_dilations"};
  ForeignVocoder vocoder{
      .family = "parallel-wavegan",
      .recipe = recipe_of(config, "fft_size", "win_length", "center"),
      .network = network_of(generator, keys, is_on(generator, "use_additional_convs", true) ? 2 : 1, false)};
  vocoder.recipe.log = "10";
  vocoder.recipe.floor = 1e-10;
  return vocoder;
}

// Its Mel settings are those of SpeechT5FeatureExtractor, and not in the vocoder's config.
ForeignVocoder speecht5_family(const Json& config, Arrays& weights) {
  if (number(config, "leaky_relu_slope", 0.1) != 0.1)
    throw Error("only a leaky_relu_slope of 0.1 can be imported");
  if (!is_on(config, "normalize_before", true))
    std::erase_if(weights, [](const auto& entry) { return entry.first == "mean" || entry.first == "scale"; });
  return {.family = "speecht5",
          .recipe = {.rate = whole(number(config, "sampling_rate", 16000)),
                     .fft = 1024,
                     .window = 1024,
                     .hop = 256,
                     .bands = whole(number(config, "model_in_dim")),
                     .log = "10",
                     .floor = 1e-10},
          .network = network_of(config, kOriginalKeys, 2, true)};
}

bool belongs_to_generator(const std::string& name) {
  return std::ranges::none_of(split(name, "."), [](const std::string& part) {
    return part.starts_with("optim") || part.starts_with("discriminator") || part.starts_with("scheduler") ||
           part == "mpd" || part == "msd";
  });
}

// ParallelWaveGAN wraps each convolution in a sequence with its activation, which adds a ".1" to the name.
std::string our_name(std::string name) {
  const bool wrapped =
      name.starts_with("upsamples.") || name.starts_with("blocks.") || name.starts_with("output_conv.");
  name = replace_all(replace_all(name, "parametrizations.weight.original0", "weight_g"),
                     "parametrizations.weight.original1", "weight_v");
  if (const size_t last = name.rfind(".1."); wrapped && last != std::string::npos) name.erase(last, 2);
  for (const auto& [theirs, ours] : {std::pair("input_conv.", "conv_pre."),
                                     {"output_conv.", "conv_post."},
                                     {"upsamples.", "ups."},
                                     {"upsampler.", "ups."},
                                     {"blocks.", "resblocks."},
                                     {"m_source.l_linear.", "merge."}}) {
    if (name.starts_with(theirs)) return name.replace(0, std::strlen(theirs), ours);
  }
  return name;
}

// Whatever dictionaries the generator lies in, its first convolution tells their names.
Arrays generator_weights(std::string_view checkpoint) {
  Arrays all = parse_checkpoint(checkpoint, belongs_to_generator);
  const auto first = std::ranges::find_if(all, [](const auto& entry) {
    return entry.first.ends_with("conv_pre.bias") || entry.first.ends_with("input_conv.bias");
  });
  if (first == all.end())
    throw Error("holds no HiFi-GAN generator; of the original's files, take the one named g_...");
  const std::string prefix = first->first.substr(
      0, first->first.size() -
             std::strlen(first->first.ends_with("pre.bias") ? "conv_pre.bias" : "input_conv.bias"));
  Arrays weights;
  for (auto& [name, array] : all) {
    if (name.starts_with(prefix)) weights[our_name(name.substr(prefix.size()))] = std::move(array);
  }
  return weights;
}

// Weights whose norm was folded in get it back: the direction is the weight, and the gain its norm.
void restore_weight_norm(Arrays& weights) {
  for (const auto& [name, array] : Arrays(weights)) {
    const bool is_normed =
        name.starts_with("conv_") || name.starts_with("ups.") || name.starts_with("resblocks.");
    if (!is_normed || !name.ends_with(".weight") || array.shape.size() != 3) continue;
    Array gain{.shape = {array.shape[0], 1, 1}};
    const int64_t row = array.shape[1] * array.shape[2];
    Array direction = array;
    for (auto first = direction.values.begin(); first != direction.values.end(); first += row) {
      gain.values.push_back(
          static_cast<float>(std::sqrt(std::inner_product(first, first + row, first, 0.0))));
      if (gain.values.back() == 0) *first = 1;
    }
    weights[name + "_g"] = std::move(gain);
    weights[name + "_v"] = std::move(direction);
    weights.erase(name);
  }
}

}  // namespace

ForeignVocoder translate_vocoder(std::string_view checkpoint, const Json& config) {
  Arrays weights = generator_weights(checkpoint);
  ForeignVocoder vocoder = config.contains("generator_params") ? parallel_wavegan_family(config)
                           : config.contains("model_in_dim")   ? speecht5_family(config, weights)
                                                               : original_family(config, weights);
  vocoder.recipe.validate();
  restore_weight_norm(weights);
  const bool single = vocoder.network["convs_per_dilation"] == 1;
  for (auto& [name, array] : weights)
    vocoder.weights[single ? replace_all(name, ".convs1.", ".convs.") : name] = std::move(array);
  if (vocoder.family != "parallel-wavegan") {
    const size_t bands = vocoder.recipe.bands;
    vocoder.weights.insert({{"mean", {{vocoder.recipe.bands}, std::vector<float>(bands, 0)}},
                            {"scale", {{vocoder.recipe.bands}, std::vector<float>(bands, 1)}}});
  }
  return vocoder;
}

}  // namespace kobushi
