#include "joint/networks.h"

#include <algorithm>

#include "acoustic/visinger.h"
#include "base/error.h"
#include "joint/batches.h"
#include "nn/weights.h"
#include "score/phonemes.h"
#include "voice/voice_file.h"

namespace kobushi {
namespace {

// Opens a model to start from, and passes its licence and credit on to the new voice.
ModelFile open_start(const std::string& path, const Corpus& corpus, Json& description) {
  ModelFile file = open_model(path);
  const Json theirs = recipe_of(file);
  for (const Json ours = corpus.recipe(); const auto& [field, value] : ours.items()) {
    if (theirs[field] == value) continue;
    throw Error("{}: {} is {} in the model but {} in the corpus; run corpus-prep --for this model",
                file.name(), field, theirs[field].dump(), value.dump());
  }
  for (const char* field : {"licence", "credit"}) {
    const std::string inherited = file.description().value(field, "");
    const std::string so_far = description.value(field, "");
    if (so_far.find(inherited) == std::string::npos)
      description[field] = so_far.empty() ? inherited : std::format("{}; {}", so_far, inherited);
  }
  return file;
}

void require_agreement(const ModelFile& file, Json stored, Json preset, std::string_view flag) {
  for (const char* learned : {"repertoire", "span_frames"}) {
    stored.erase(learned);
    preset.erase(learned);
  }
  if (stored != preset) throw UsageError("{} names another network than {} holds", flag, file.name());
}

Repertoire widened(const Repertoire& old, Repertoire corpus) {
  std::erase_if(corpus.phonemes,
                [&](const std::string& symbol) { return std::ranges::count(old.phonemes, symbol) > 0; });
  corpus.phonemes.insert(corpus.phonemes.begin(), old.phonemes.begin(), old.phonemes.end());
  return corpus;
}

void carry_over(const AcousticModel& old, const AcousticModel& model) {
  // For an embedding: the old row that each new one starts from.
  std::map<std::string, std::vector<int64_t>> rows;
  for (const std::string& symbol : model.repertoire().phonemes) {
    rows["phonemes.weight"].push_back(
        static_cast<int64_t>(nearest_phoneme(symbol, old.repertoire().phonemes)));
  }
  const std::vector<std::string>& singers = old.repertoire().singers;
  for (const std::string& singer : model.repertoire().singers) {
    rows["singers.weight"].push_back((std::ranges::find(singers, singer) - singers.begin()) %
                                     std::ssize(singers));
  }
  const torch::NoGradGuard no_grad;
  const NamedTensors weights = weights_of(old, "");
  for (const auto& [name, target] : weights_of(model, "")) {
    target.copy_(rows.contains(name) ? weights.at(name).index_select(0, torch::tensor(rows[name]))
                                     : weights.at(name));
  }
}

void add_acoustic_model(const JointOptions& options, const Corpus& corpus, Networks& networks) {
  const bool init_sings =
      !options.init.empty() && open_model(options.init).description().contains("acoustic");
  const std::string& start =
      options.init_acoustic.empty() && init_sings ? options.init : options.init_acoustic;
  if (!corpus.has_phones()) {  // nothing to learn from, so an acoustic model is only passed on
    networks.acoustic_is_new = false;
    if (start.empty()) return;
    const ModelFile file = open_start(start, corpus, networks.description);
    networks.acoustic = load_acoustic_model(file);
    networks.description["acoustic"] = file.description()["acoustic"];
    return;
  }
  Json config = acoustic_preset(options.acoustic.value_or("conv"));
  config["repertoire"] = repertoire_of(corpus);
  std::shared_ptr<AcousticModel> old;
  if (!start.empty()) {
    const ModelFile file = open_start(start, corpus, networks.description);
    old = load_acoustic_model(file);
    if (options.acoustic) require_agreement(file, file.description()["acoustic"], config, "--acoustic");
    const Repertoire repertoire = widened(old->repertoire(), config["repertoire"]);
    config = file.description()["acoustic"];
    config["repertoire"] = repertoire;
    if (options.freeze == "acoustic")
      config["repertoire"].update(
          {{"lowest", old->repertoire().lowest}, {"highest", old->repertoire().highest}});
  }
  // Convolutions see the same at any length; the others have never seen more than a clip.
  if (config["architecture"] != "conv" && options.freeze != "acoustic")
    config["span_frames"] = options.clip_frames;
  networks.acoustic = make_acoustic_model(config, corpus.recipe(), options.dropout);
  networks.description["acoustic"] = config;
  networks.acoustic_is_new = !old;
  if (old) carry_over(*old, *networks.acoustic);
}

void add_vocoder(const JointOptions& options, const Corpus& corpus, Networks& networks) {
  const std::string& start = options.init_vocoder.empty() ? options.init : options.init_vocoder;
  const int64_t latent = networks.description.value("/acoustic/latent"_json_pointer, 0);
  Json config =
      vocoder_preset(options.vocoder.value_or(latent > 0 ? "hifigan-v1" : "source-filter"), corpus.recipe());
  if (latent > 0 && config["architecture"] != "hifigan")
    throw UsageError("VISinger's decoder is a HiFi-GAN; choose one with --vocoder");
  if (latent > 0) config["latent"] = latent;
  std::optional<ModelFile> file;
  if (!start.empty()) {
    file = open_start(start, corpus, networks.description);
    networks.vocoder = load_vocoder(*file, options.dropout);
    if (options.vocoder) require_agreement(*file, file->description()["vocoder"], config, "--vocoder");
    config = file->description()["vocoder"];
    if (config.value("latent", 0) != latent)
      throw UsageError(
          "the vocoder in {} does not take the acoustic model's frames; a VISinger's two parts go only with "
          "each other",
          file->name());
  } else {
    networks.vocoder = make_vocoder(config, corpus.recipe(), options.dropout);
  }
  networks.vocoder_is_new = !file;
  networks.description["vocoder"] = config;
  networks.description["tracks"] = networks.vocoder->takes_f0()
                                       ? Json{"mel", "f0", "voicing"}
                                       : Json::array({latent > 0 ? "latent" : "mel"});

  const std::string trained_with = file ? file->description().value("discriminator", "") : "";
  const std::string usual = config["architecture"] == "source-filter" ? "none" : "full";
  const std::string preset = options.discriminator.value_or(trained_with.empty() ? usual : trained_with);
  networks.description["discriminator"] = preset;
  if (preset == "none") return;
  networks.discriminator = std::make_shared<Discriminator>(preset);
  const NamedTensors weights = weights_of(*networks.discriminator, kDiscriminatorPrefix);
  if (file && preset == trained_with && file->tensors().contains(weights.begin()->first)) {  // a checkpoint
    at_place(file->name(), [&] { load_tensors(file->tensors(), kDiscriminatorPrefix, weights); });
  }
}

}  // namespace

Networks make_networks(const JointOptions& options, const Corpus& corpus) {
  Networks networks{.description = {{"kind", "voice"}, {"recipe", corpus.recipe()}}};
  if (!options.loop.licence.empty()) networks.description["licence"] = options.loop.licence;
  if (!options.loop.credit.empty()) networks.description["credit"] = options.loop.credit;
  add_acoustic_model(options, corpus, networks);
  add_vocoder(options, corpus, networks);
  if (!networks.acoustic) networks.description["kind"] = "vocoder";
  if (networks.acoustic_is_new || networks.vocoder_is_new) {
    const auto [mean, deviation] = mel_statistics(corpus);
    if (networks.acoustic_is_new) networks.acoustic->set_mel_statistics(mean, deviation);
    if (networks.vocoder_is_new && !networks.is_visinger())
      networks.vocoder->set_mel_statistics(mean, deviation);
  }
  return networks;
}

}  // namespace kobushi
