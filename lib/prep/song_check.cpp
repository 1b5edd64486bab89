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
#include "ornament/melody.h"
#include "prep/aligner.h"
#include "score/match.h"
#include "score/phonemes.h"
#include "score/read.h"

namespace kobushi {
namespace {

constexpr double kLeastVoicedShare = 0.7;
constexpr double kMostVoicedShareOfRests = 0.35;
constexpr double kLeastInTuneShare = 0.6;
constexpr double kInTuneSemitones = 1.5;
constexpr double kCostOfANote = 0.2;
constexpr double kShortestNote = 0.15;
constexpr double kLabelOverrunSeconds = 0.1;

const std::string& only(const std::vector<std::string>& paths, std::string_view what) {
  if (paths.empty()) throw Error("there is no {} of this name", what);
  if (paths.size() > 1) throw Error("there is more than one {}: {}", what, join(paths, ", "));
  return paths[0];
}

bool is_full_context(const std::string& path) {
  return Input(path).peek(1024).find("/E:") != std::string_view::npos;
}

// Full-context labels that are timed by the score give all phonemes of a note the same times.
bool is_score_timed(const std::string& path) {
  Input input(path);
  std::vector<std::string> starts;
  for (const std::string& line : split(read_text(input), "\n"))
    starts.push_back(line.substr(0, line.find_first_of(" \t")));
  return 4 * std::ssize(std::ranges::unique(starts)) > std::ssize(starts);
}

struct Transcript {
  std::vector<Label> labels;
  std::optional<Score> score;
  std::string score_path;
};

// Corpora often hold full-context labels beside the plain ones. Those are the score, where there is no other.
Transcript read_transcript(const Source& source) {
  Transcript transcript{.labels = source.labels, .score = source.notes};
  if (transcript.score) transcript.score->settle();
  std::vector<std::string> plain, aligned, contexts;
  for (const std::string& path : source.label_files)
    (is_full_context(path) ? contexts : plain).push_back(path);
  std::ranges::copy_if(contexts, std::back_inserter(aligned),
                       [](const std::string& path) { return !is_score_timed(path); });
  if (!plain.empty() || !aligned.empty())
    transcript.labels = read_phoneme_labels(only(plain.empty() ? aligned : plain, "label file"));
  if (!source.score_files.empty()) transcript.score_path = only(source.score_files, "score");
  if (!contexts.empty() &&
      (transcript.score_path.empty() || score_rank(transcript.score_path) >= score_rank(".mid")))
    transcript.score_path = contexts[0];
  if (!transcript.score_path.empty()) transcript.score = read_score(transcript.score_path);
  return transcript;
}

// Segments of one recording follow each other, so each thread keeps the last that it read.
std::vector<float> read_segment(const Source& source, int rate) {
  const std::string& path = only(source.audio, "recording");
  if (!source.segment) return read_audio(path, rate);
  thread_local std::pair<std::string, std::vector<float>> last;
  if (last.first != path) last = {path, read_audio(path, rate)};
  const auto [start, end] = *source.segment;
  const double seconds = static_cast<double>(last.second.size()) / rate;
  if (start < 0 || end <= start || end > seconds + kLabelOverrunSeconds)
    throw Error("the segment from {} to {} s is not within the {:.2f} s of {}", start, end, seconds, path);
  return {last.second.begin() + std::llround(std::min(start, seconds) * rate),
          last.second.begin() + std::llround(std::min(end, seconds) * rate)};
}

// A note for each step in the pitch of each vowel, to the nearest semitone.
Score estimated_notes(const std::vector<Label>& labels, const Utterance& tracks) {
  const Recipe& clock = tracks.header.tracks[0].recipe;
  const std::span<const float> sung = tracks.track("f0");
  Score score;
  for (const Label& label : labels) {
    if (!is_nucleus(standard_phoneme(label.text))) continue;
    const auto frame = [&](Ticks time) {
      return std::min<int64_t>(std::llround(to_seconds(time) * clock.frame_rate()), std::ssize(sung));
    };
    std::vector<float> f0(sung.begin() + frame(label.start), sung.begin() + frame(label.end));
    std::vector<SungNote> steps = find_notes({.clock = clock, .f0 = f0}, kCostOfANote);
    const auto longest =
        std::ranges::max_element(steps, {}, [](const SungNote& step) { return step.end - step.first; });
    if (longest == steps.end()) continue;
    const int64_t shortest =
        std::min<int64_t>(longest->end - longest->first, std::llround(kShortestNote * clock.frame_rate()));
    std::erase_if(steps, [&](const SungNote& step) { return step.end - step.first < shortest; });
    for (const SungNote& step : steps) {
      const double start = to_seconds(label.start) +
                           (&step == steps.data() ? 0 : static_cast<double>(step.first) / clock.frame_rate());
      score.notes.push_back({.start = start, .end = to_seconds(label.end), .pitch = std::round(step.pitch)});
    }
  }
  score.settle();
  return score;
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

CheckedSong check_audio(const Source& source, const Recipe& recipe) {
  CheckedSong song{.audio = read_segment(source, recipe.rate)};
  song.tracks = analyse(voice_header(source.key, recipe, {"mel", "f0"}), song.audio);
  return song;
}

CheckedSong check_song(const Source& source, const Recipe& recipe, const Pronouncer& pronounce) {
  if (!source.is_transcribed()) throw Error("there are no labels and no score of this name");
  Transcript transcript = read_transcript(source);
  CheckedSong song = check_audio(source, recipe);
  Match match;
  if (transcript.score && (transcript.score->has_lyrics() || transcript.labels.empty())) {
    const std::vector<Phone> written = at_place(
        transcript.score_path, [&] { return phones_of(*transcript.score, pronounce(*transcript.score)); });
    if (transcript.labels.empty()) transcript.labels = song.aligned = align_phonemes(written, song.tracks);
    match = match_labels(written, transcript.labels);
  } else {
    song.notes_estimated = !transcript.score;
    match =
        match_by_time(transcript.score ? *transcript.score : estimated_notes(transcript.labels, song.tracks),
                      transcript.labels);
  }
  song.phones = match.phones;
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
