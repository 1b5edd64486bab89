#include "prep/evidence.h"

#include <algorithm>
#include <map>
#include <numbers>

#include "base/numeric.h"
#include "score/phonemes.h"
#include "stream/filterbank.h"

namespace kobushi {
namespace {

constexpr float kPriorFrames = 6;  // a phoneme's mean starts as this many frames of its kind's
constexpr float kLearnedWeight = 0.35F;
constexpr float kLargestPitchMiss = 2.5F;

struct Kind {
  float level;  // in nats below the loud parts of the song, and its spread
  float level_spread;
  float voiced;  // the share of frames that are
  float hiss;    // the level above 3.5 kHz less that below 1 kHz, and its spread
  float hiss_spread;
};

// Silence, vowel, voiced and open (m, r, w), voiced stop, voiced hiss, hiss, stop.
constexpr std::array<Kind, 7> kKindsOfSound = {{{-5.0F, 1.4F, 0.03F, -1.5F, 2.0F},
                                                {-0.5F, 0.8F, 0.98F, -3.5F, 1.5F},
                                                {-1.0F, 0.9F, 0.97F, -4.2F, 1.5F},
                                                {-1.8F, 1.0F, 0.80F, -4.0F, 1.8F},
                                                {-1.7F, 1.0F, 0.65F, -1.0F, 1.8F},
                                                {-2.0F, 1.1F, 0.15F, 1.0F, 2.0F},
                                                {-2.7F, 1.3F, 0.20F, -2.0F, 2.0F}}};

size_t kind_of(const std::string& symbol) {
  const Sound sound = sound_of(symbol);
  if (sound.kind != Sound::Kind::kConsonant) return sound.kind == Sound::Kind::kSilence ? 0 : 1;
  if (sound.opening > 0.5) return 2;
  const bool hisses = sound.opening > 0.1 && sound.place > 0.2 && sound.place < 0.7;
  return sound.voiced ? hisses ? 4 : 3 : hisses ? 5 : 6;
}

// Student's t rather than a Gaussian, so that one odd frame cannot decide.
float log_density(float value, float mean, float spread) {
  return -3 * std::log1p((value - mean) * (value - mean) / (5 * spread * spread)) - std::log(spread);
}

float pitch_miss(float sung, float written) {
  return std::min(kLargestPitchMiss, 0.7F * (sung - written) * (sung - written));
}

}  // namespace

Evidence::Evidence(const std::vector<Phone>& phones, const Utterance& tracks)
    : frame_rate_(tracks.header.tracks[0].recipe.frame_rate()), frames_(tracks.body.frames) {
  listen(tracks);
  measure_changes();
  std::map<std::string, size_t> symbols;
  for (const Phone& phone : phones) {
    const size_t symbol = symbols.try_emplace(phone.symbol, symbols.size()).first->second;
    phones_.push_back({.kind = kind_of(phone.symbol),
                       .symbol = symbol,
                       .pitch = is_nucleus(phone.symbol) ? static_cast<float>(phone.pitch) : 0});
  }
  symbols_ = symbols.size();
}

void Evidence::listen(const Utterance& tracks) {
  const Recipe& recipe = tracks.header.tracks[0].recipe;
  const std::vector<double> edges = band_edges(recipe);
  std::vector<Spectrum> cosines(recipe.bands);
  for (int band = 0; band < recipe.bands; ++band) {
    for (size_t k = 0; k < cosines[band].size(); ++k)
      cosines[band][k] = static_cast<float>(
          std::cos(std::numbers::pi * static_cast<double>(k) * (band + 0.5) / recipe.bands) / recipe.bands);
  }
  std::vector<double> levels, hisses;
  for (int64_t t = 0; t < frames(); ++t) {
    std::array<double, 3> power{};  // below 1 kHz, up to 3.5 kHz, and above
    for (int band = 0; band < recipe.bands; ++band) {
      const auto value = static_cast<float>(tracks.track("mel")[t * recipe.bands + band] /
                                            recipe.log_scale() / recipe.power);
      power.at(edges[band + 1] < 1000   ? 0
               : edges[band + 1] < 3500 ? 1
                                        : 2) += std::exp(2 * value) * (edges[band + 2] - edges[band]);
      for (size_t k = 0; k < cosines[band].size(); ++k) frames_[t].spectrum[k] += value * cosines[band][k];
    }
    levels.push_back(std::log(power[0] + power[1] + power[2]) / 2);
    hisses.push_back(std::log((power[2] + 1e-20) / (power[0] + 1e-20)) / 2);
    if (const float hz = tracks.track("f0")[t]; hz > 0)
      frames_[t].pitch = static_cast<float>(hz_to_pitch(hz));
  }
  const double loud = quantile(levels, 0.9);
  for (int64_t t = 0; t < frames(); ++t) {
    Frame& frame = frames_[t];
    for (size_t i = 0; i < kKinds; ++i) {
      const Kind& kind = kKindsOfSound[i];
      frame.kind_fit[i] = log_density(static_cast<float>(std::clamp(levels[t] - loud, -5.0, -0.3)),
                                      kind.level, kind.level_spread) +
                          log_density(static_cast<float>(hisses[t]), kind.hiss, kind.hiss_spread) +
                          std::log(frame.pitch > 0 ? kind.voiced : 1 - kind.voiced);
    }
  }
}

void Evidence::measure_changes() {
  double changes = 1e-9;
  for (int64_t t = 1; t < frames(); ++t) {
    Frame& frame = frames_[t];
    for (size_t k = 0; k < frame.spectrum.size(); ++k)
      frame.change += std::pow(frame.spectrum[k] - frames_[t - 1].spectrum[k], 2.F) / (k == 0 ? 4 : 1);
    changes += frame.change = std::sqrt(frame.change);
  }
  for (Frame& frame : frames_) frame.change *= static_cast<float>(static_cast<double>(frames()) / changes);
}

// The shift that best lays the written pitches over the sung ones, each taken in rising order.
std::set<int> Evidence::likely_keys() const {
  std::vector<double> sung, written, differences;
  for (const Frame& frame : frames_) {
    if (frame.pitch > 0) sung.push_back(frame.pitch);
  }
  for (const Sung& phone : phones_) {
    if (phone.pitch > 0) written.push_back(phone.pitch);
  }
  for (int tenth = 1; tenth < 10; ++tenth)
    differences.push_back(quantile(sung, tenth / 10.0) - quantile(written, tenth / 10.0));
  const double shift = median(differences);
  // Long notes weigh more among the frames than among the notes, so that is only near.
  const auto near = static_cast<int>(std::lround(shift));
  return {near - 2, near - 1, near, near + 1, near + 2, 12 * static_cast<int>(std::lround(shift / 12))};
}

float Evidence::fit(size_t phone, int64_t frame) const {
  const Sung& sung = phones_[phone];
  const Frame& heard = frames_[frame];
  const float miss = heard.pitch <= 0 ? 0
                     : sung.pitch > 0 ? pitch_miss(heard.pitch, sung.pitch + key_)
                                      : kLargestPitchMiss / 2;
  return learned_.empty() ? heard.kind_fit[sung.kind] - miss
                          : heard.kind_fit[sung.kind] - 0.3F * miss + learned_[sung.symbol][frame];
}

void Evidence::learn(const std::vector<int64_t>& bounds) {
  struct Sum {
    Spectrum values{};
    float frames = 0;
  };
  const auto for_each_value = [&](const auto& visit) {
    for (size_t i = 0; i < phones_.size(); ++i) {
      for (int64_t t = bounds[i]; t < bounds[i + 1]; ++t) {
        for (size_t k = 0; k < frames_[t].spectrum.size(); ++k) visit(phones_[i], k, frames_[t].spectrum[k]);
      }
    }
  };
  std::vector<Sum> by_symbol(symbols_), by_kind(kKinds);
  for_each_value([&](const Sung& phone, size_t k, float value) {
    for (Sum* sum : {&by_symbol[phone.symbol], &by_kind[phone.kind]}) {
      sum->values[k] += value;
      sum->frames += k == 0 ? 1 : 0;
    }
  });
  std::vector<Spectrum> means(symbols_);
  for (const Sung& phone : phones_) {
    const Sum& own = by_symbol[phone.symbol];
    const Sum& kind = by_kind[phone.kind];
    for (size_t k = 0; k < own.values.size(); ++k)
      means[phone.symbol][k] = (own.values[k] + kPriorFrames * kind.values[k] / std::max(1.F, kind.frames)) /
                               (own.frames + kPriorFrames);
  }
  Spectrum variances{};
  for_each_value([&](const Sung& phone, size_t k, float value) {
    variances[k] += (std::pow(value - means[phone.symbol][k], 2.F) + 1e-6F) / static_cast<float>(frames());
  });
  learned_.assign(symbols_, std::vector<float>(frames_.size()));
  for (size_t symbol = 0; symbol < symbols_; ++symbol) {
    for (int64_t t = 0; t < frames(); ++t) {
      float distance = 0;
      for (size_t k = 0; k < variances.size(); ++k)
        distance += std::pow(frames_[t].spectrum[k] - means[symbol][k], 2.F) / variances[k];
      learned_[symbol][t] = -kLearnedWeight * 10 * std::log1p(distance / 10);
    }
  }
}

}  // namespace kobushi
