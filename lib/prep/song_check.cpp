#include "prep/song_check.h"

#include <algorithm>
#include <map>

#include "audio/reader.h"
#include "base/error.h"
#include "base/numeric.h"
#include "base/text.h"
#include "dsp/analysis.h"
#include "dsp/room.h"
#include "labels/hts.h"
#include "score/match.h"
#include "score/phonemes.h"
#include "score/read.h"

namespace kobushi {
namespace {

constexpr double kLeastVoicedShare = 0.7;
constexpr double kMostVoicedShareOfRests = 0.35;
constexpr double kLeastInTuneShare = 0.6;
constexpr double kInTuneSemitones = 1.5;
constexpr double kLabelOverrunSeconds = 0.1;

const std::string& only(const std::vector<std::string>& paths, std::string_view what) {
  if (paths.empty()) throw Error("there is no {} of this name", what);
  if (paths.size() > 1) throw Error("there is more than one {}: {}", what, join(paths, ", "));
  return paths[0];
}

// Corpora often hold score-timed full-context labels beside the aligned ones. Those repeat their times.
std::vector<Label> aligned_labels(const std::vector<std::string>& paths) {
  if (paths.size() < 2) return read_phoneme_labels(only(paths, "label file"));
  std::vector<std::string> mono;
  for (const std::string& path : paths) {
    Input input(path);
    if (input.peek(1024).find("/A:") == std::string_view::npos) mono.push_back(path);
  }
  return read_phoneme_labels(only(mono.empty() ? paths : mono, "label file"));
}

// F0 during a phone, 0 where unvoiced.
std::span<const float> f0_of(const Phone& phone, const Utterance& tracks) {
  const std::span<const float> f0 = tracks.track("f0");
  const auto frame = [&](double seconds) {
    return std::clamp<int64_t>(std::llround(seconds * tracks.header.tracks[0].recipe.frame_rate()), 0,
                               std::ssize(f0));
  };
  return {f0.begin() + frame(phone.start), f0.begin() + frame(phone.end)};
}

void check_timing(const Match& match, std::vector<std::string>& mends) {
  match.require_same_song();
  if (std::abs(match.stretch - 1) > 0.03) {
    mends.push_back(std::format("tempo: sung at {:.0f}% of the marked tempo", 100 / match.stretch));
  }
  if (std::abs(match.offset) > 0.25) {
    mends.push_back(std::format("offset: sung {:.2f} s {} than written", std::abs(match.offset),
                                match.offset > 0 ? "later" : "earlier"));
  }
  if (match.unplaced_share > 0.2) {
    mends.push_back(std::format("timing: {:.0f}% of the notes are off the beat, and follow the labels",
                                100 * match.unplaced_share));
  }
}

void check_labels_fit_audio(CheckedSong& song) {
  const double duration = to_seconds(song.tracks.duration);
  while (song.phones.back().is_rest() && song.phones.back().start >= duration && song.phones.size() > 1)
    song.phones.pop_back();
  if (!song.phones.back().is_rest() && song.phones.back().end > duration + kLabelOverrunSeconds) {
    throw Error("the labels go on to {:.2f} s, but the audio ends at {:.2f} s", song.phones.back().end,
                duration);
  }
  const auto voiced_share = [&](const auto& selects) {
    double voiced = 0;
    double all = 0;
    for (const Phone& phone : song.phones) {
      if (!selects(phone)) continue;
      for (const float hz : f0_of(phone, song.tracks)) voiced += hz > 0 ? 1 : 0;
      all += static_cast<double>(f0_of(phone, song.tracks).size());
    }
    return std::pair(voiced / std::max(all, 1.0), all / song.tracks.header.tracks[0].recipe.frame_rate());
  };
  const double in_vowels = voiced_share([](const Phone& phone) { return is_nucleus(phone.symbol); }).first;
  const auto [in_rests, rest_seconds] = voiced_share([](const Phone& phone) { return phone.is_rest(); });
  if (in_vowels < kLeastVoicedShare || (rest_seconds > 1 && in_rests > kMostVoicedShareOfRests)) {
    throw Error("the labels do not fit the audio: {:.0f}% of the vowels and {:.0f}% of the rests are voiced",
                100 * in_vowels, 100 * in_rests);
  }
}

void check_pitch(CheckedSong& song) {
  std::vector<double> errors;  // sung minus written, for each vowel
  for (const Phone& phone : song.phones) {
    std::vector<double> sung;
    for (const float hz : f0_of(phone, song.tracks)) {
      if (hz > 0) sung.push_back(hz_to_pitch(hz));
    }
    if (is_nucleus(phone.symbol) && sung.size() >= 3) errors.push_back(median(sung) - phone.pitch);
  }
  // Singers are often a little flat, so only a clear difference counts as another key.
  const double usual = median(errors);
  const double shift = std::abs(usual) < 0.8                       ? 0
                       : std::abs(std::remainder(usual, 12)) < 0.8 ? 12 * std::round(usual / 12)
                                                                   : std::round(usual);
  const auto in_tune =
      std::ranges::count_if(errors, [&](double error) { return std::abs(error - shift) < kInTuneSemitones; });
  if (static_cast<double>(in_tune) < kLeastInTuneShare * static_cast<double>(errors.size())) {
    throw Error("the melody differs from the score: {} of {} vowels are near their note", in_tune,
                errors.size());
  }
  if (shift == 0) return;
  song.mends.push_back(std::format("{}: sung {} semitones {} the score",
                                   std::fmod(shift, 12) == 0 ? "octave" : "key", std::abs(shift),
                                   shift > 0 ? "above" : "below"));
  for (Phone& phone : song.phones) phone.pitch += phone.is_rest() ? 0 : shift;
}

}  // namespace

CheckedSong check_song(const Source& source, const Recipe& recipe) {
  const std::string& audio_path = only(source.audio, "recording");
  const std::string& score_path = only(source.scores, "score");
  const Score score = read_score(score_path);
  const std::vector<Phone> written = at_place(score_path, [&] { return phones_of(score); });
  const Match match = match_labels(written, aligned_labels(source.labels));

  CheckedSong song{.audio = read_audio(audio_path, recipe.rate), .phones = match.phones};
  song.tracks = analyse(voice_header(source.key, recipe, {"mel", "f0"}), song.audio);
  check_timing(match, song.mends);
  check_labels_fit_audio(song);
  check_pitch(song);
  return song;
}

CheckedSong check_labelled_audio(const Source& source, const Recipe& recipe, bool rooms) {
  std::vector<float> audio = read_audio(only(source.audio, "recording"), recipe.rate);
  if (!source.events) throw Error("there are no labels of this name; an empty file stands for no events");
  if (Random random(hash_of(source.key)); rooms) rerecord(audio, recipe.rate, random);
  CheckedSong song{.tracks = analyse(voice_header(source.key, recipe, {"mel", "f0"}), audio),
                   .events = source.events};
  const double duration = to_seconds(song.tracks.duration);
  for (const Event& event : *source.events) {
    if (event.offset > duration + kLabelOverrunSeconds)
      throw Error("the labels go on to {:.2f} s, but the audio ends at {:.2f} s", event.offset, duration);
  }
  return song;
}

}  // namespace kobushi
