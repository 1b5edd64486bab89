#pragma once

#include "acoustic/model.h"
#include "corpus/corpus.h"
#include "joint/options.h"
#include "vocoder/discriminator.h"
#include "vocoder/vocoder.h"

namespace kobushi {

constexpr const char* kDiscriminatorPrefix = "discriminator.";

struct Networks {
  std::shared_ptr<AcousticModel> acoustic;  // may be null for a corpus of audio alone
  std::shared_ptr<Vocoder> vocoder;
  std::shared_ptr<Discriminator> discriminator;  // may be null
  Json description = Json::object();             // of the voice that they make
  bool acoustic_is_new = true;
  bool vocoder_is_new = true;

  bool is_visinger() const { return description.contains("/vocoder/latent"_json_pointer); }
};

// New networks, or those of the --init models. An acoustic model learns the corpus's new phonemes, starting
// each from its nearest old one, and unless it is frozen takes the corpus's singers in place of its own.
Networks make_networks(const JointOptions& options, const Corpus& corpus);

}  // namespace kobushi
