#include "model/recipe_options.h"

#include "base/error.h"
#include "model/model_file.h"
#include "stream/filterbank.h"

namespace kobushi {

cli::Options RecipeOptions::table() {
  const auto field = [this]<class Value>(const std::string& name, Value voice, const char* unit,
                                         const char* help) {
    // --rate is the steepness of a schedule.
    return cli::typed_option<Value>(name == "rate" ? "sample-rate" : name, unit,
                                    std::format("{}; {} for a voice", help, voice),
                                    [this, name](const Value& value) { overrides_[name] = value; });
  };
  const Recipe voice;
  return {
      cli::option("for", model_, "MODEL",
                  "take the recipe of this model: a file, voice, detector, or crnn for the paper's detector")
          .suggest({"voice", "detector", "crnn"}),
      field("rate", voice.rate, "HZ", "sample rate of the analysis"),
      field("fft", voice.fft, "N", "FFT size"),
      field("window", voice.window, "N", "length of the Hann window, in samples"),
      field("hop", voice.hop, "N", "samples from one frame to the next"),
      field("padding", voice.padding, "KIND",
            "reflect fft/2 samples (center) or (fft-hop)/2 (hop) at each end")
          .choices({"center", "hop"}),
      field("bands", voice.bands, "N", "number of Mel bands"),
      field("fmin", voice.fmin, "HZ", "lower limit of the bands"),
      field("fmax", voice.fmax, "HZ", "upper limit of the bands"),
      field("scale", voice.scale, "KIND", "Mel scale").choices({"slaney", "htk"}),
      field("norm", voice.norm, "KIND", "filters of equal area (slaney) or height (none)")
          .choices({"slaney", "none"}),
      field("power", voice.power, "N", "1 for magnitude, 2 for power"),
      field("log", voice.log, "BASE", "base of the logarithm").choices({"e", "10"}),
      field("floor", voice.floor, "X", "smallest value before the logarithm"),
      field("epsilon", voice.epsilon, "X", "added to each bin's power"),
  };
}

// These recipes are built in, so that a model can be trained from nothing.
Json RecipeOptions::description() const {
  if (model_ == "voice") return {{"recipe", Recipe()}, {"tracks", {"mel", "f0", "voicing"}}};
  const auto detector = [](const Recipe& recipe) {
    return Json{{"kind", "detector"}, {"recipe", recipe}, {"tracks", {"mel", "f0"}}};
  };
  if (model_ == "detector")
    return detector({.rate = 24000,
                     .fft = 1024,
                     .window = 1024,
                     .hop = 240,
                     .bands = 80,
                     .fmin = 50,
                     .fmax = 11000,
                     .floor = 1e-7});
  if (model_ == "crnn")
    return detector(
        {.rate = 44100, .fft = 2048, .window = 2048, .hop = 441, .bands = 64, .fmin = 0, .fmax = 22050});
  return open_model(model_).description();
}

Recipe RecipeOptions::recipe() const {
  Json fields = description().at("recipe");
  fields.update(Json(overrides_));
  try {
    const auto chosen = fields.get<Recipe>();
    mel_filters(chosen);
    return chosen;
  } catch (const Error& error) {
    throw UsageError("{}", error.what());
  }
}

bool RecipeOptions::for_detector() const { return description().value("kind", "") == "detector"; }

std::vector<std::string> RecipeOptions::tracks() const {
  const std::vector<std::string> names = description().at("tracks");
  if (std::ranges::count(names, "latent") > 0)
    throw Error("{}: is a VISinger, which takes only what its am-infer makes", model_);
  return names;
}

}  // namespace kobushi
