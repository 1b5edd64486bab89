// How close synthesized singing is to a recording. docs/evaluation.md defines each figure.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "dsp/cepstrum.h"

namespace kobushi {

constexpr int kMetricRate = 24000;

struct SingingFrames {
  std::vector<Cepstrum> cepstra;
  std::vector<float> f0;
};

// `samples` are at `kMetricRate`.
SingingFrames singing_frames(std::span<const float> samples);

enum class Alignment { kDtw, kStep };

// A figure is absent when no pair of frames counts towards it.
struct SynthesisScores {
  std::optional<double> mcd_db;
  std::optional<double> log_f0_rmse;
  std::optional<double> semitone_accuracy;
  std::optional<double> voicing_error;
  std::optional<double> variance_ratio;
};

// Their names in JSON.
constexpr std::array kSynthesisFigures = {std::pair("mcd_db", &SynthesisScores::mcd_db),
                                          std::pair("log_f0_rmse", &SynthesisScores::log_f0_rmse),
                                          std::pair("semitone_accuracy", &SynthesisScores::semitone_accuracy),
                                          std::pair("voicing_error", &SynthesisScores::voicing_error),
                                          std::pair("variance_ratio", &SynthesisScores::variance_ratio)};

SynthesisScores score_synthesis(const SingingFrames& reference, const SingingFrames& output,
                                Alignment alignment);

}  // namespace kobushi
