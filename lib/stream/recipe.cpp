#include "stream/recipe.h"

#include <cmath>
#include <numbers>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"

namespace kobushi {
namespace {

template <class AnyRecipe, class Visit>
void for_each_field(AnyRecipe& recipe, const Visit& visit) {
  visit("rate", recipe.rate);
  visit("fft", recipe.fft);
  visit("window", recipe.window);
  visit("hop", recipe.hop);
  visit("padding", recipe.padding);
  visit("bands", recipe.bands);
  visit("fmin", recipe.fmin);
  visit("fmax", recipe.fmax);
  visit("scale", recipe.scale);
  visit("norm", recipe.norm);
  visit("power", recipe.power);
  visit("log", recipe.log);
  visit("floor", recipe.floor);
  visit("epsilon", recipe.epsilon);
}

}  // namespace

void Recipe::validate() const {
  const auto require = [](bool holds, std::string_view field, const auto& value, std::string_view rule) {
    if (!holds) throw Error("the recipe's {} is {}, but must be {}", field, value, rule);
  };
  require(rate >= 4000 && rate <= 384000, "rate", rate, "from 4000 to 384000");
  require(fft >= 16 && fft <= 65536 && fft % 2 == 0, "fft", fft, "even, from 16 to 65536");
  require(window >= 2 && window <= fft, "window", window, "from 2 to the FFT size");
  require(hop >= 1 && hop <= fft, "hop", hop, "from 1 to the FFT size");
  require(padding == "center" || padding == "hop", "padding", padding, "center or hop");
  require(bands >= 1 && bands <= 1024, "bands", bands, "from 1 to 1024");
  require(fmax <= rate / 2.0, "fmax", fmax, "at most half the rate");
  require(fmin >= 0 && fmin < fmax, "fmin", fmin, "from 0 to below fmax");
  require(scale == "slaney" || scale == "htk", "scale", scale, "slaney or htk");
  require(norm == "slaney" || norm == "none", "norm", norm, "slaney or none");
  require(power == 1 || power == 2, "power", power, "1 or 2");
  require(log == "e" || log == "10", "log", log, "e or 10");
  require(floor >= 1e-30 && floor <= 1, "floor", floor, "from 1e-30 to 1");
  require(epsilon >= 0 && epsilon <= 1, "epsilon", epsilon, "from 0 to 1");
}

int64_t Recipe::frame_count(int64_t samples) const {
  const int64_t spare = samples + 2 * int64_t{pad()} - fft;
  return spare < 0 ? 0 : 1 + spare / hop;
}

double Recipe::log_scale() const { return log == "e" ? 1 : std::numbers::log10e; }

float Recipe::silence() const { return static_cast<float>(std::log(floor) * log_scale()); }

void to_json(Json& json, const Recipe& recipe) {
  for_each_field(recipe, [&](const char* name, const auto& value) { json[name] = value; });
}

void from_json(const Json& json, Recipe& recipe) {
  for_each_field(recipe, [&](const char* name, auto& value) { json.at(name).get_to(value); });
  recipe.validate();
}

float mel_conversion(const Recipe& given, const Recipe& wanted) {
  const Json other = wanted;
  std::vector<std::string> differences;
  for_each_field(given, [&]<class Value>(const std::string& name, const Value& value) {
    if (const auto due = other[name].get<Value>(); name != "log" && value != due) {
      differences.push_back(std::format("{} is {} in the stream but {} in the model", name, value, due));
    }
  });
  if (!differences.empty()) throw Error("{}", join(differences, "; "));
  return static_cast<float>(wanted.log_scale() / given.log_scale());
}

std::string describe(const Recipe& recipe) {
  std::vector<std::string> fields;
  for_each_field(recipe, [&](const char* name, const auto& value) {
    fields.push_back(std::format("{}={}", name, value));
  });
  return join(fields, " ");
}

}  // namespace kobushi
