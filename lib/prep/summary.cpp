#include "prep/summary.h"

#include <algorithm>

#include "base/text.h"

namespace kobushi {
namespace {

constexpr int kRarePhoneme = 5;

}  // namespace

void Tally::add(const Song& song, const CheckedSong& checked, const Recipe& recipe) {
  aligned_ += checked.aligned.empty() ? 0 : 1;
  estimated_ += checked.notes_estimated ? 1 : 0;
  ++(song.validation ? validation_ : training_);
  seconds_ += static_cast<double>(song.frames()) / recipe.frame_rate();
  singers_.insert(song.singer);
  for (const Event& event : song.events.value_or(std::vector<Event>())) ++events_[event.label];
  for (const Phone& phone : song.phones) {
    if (song.validation) continue;
    ++phonemes_[phone.symbol];
    if (phone.is_rest()) continue;
    lowest_ = std::min(lowest_, phone.pitch);
    highest_ = std::max(highest_, phone.pitch);
  }
}

Json Tally::summary() const {
  Json all = {{"training", training_},
              {"validation", validation_},
              {"minutes", seconds_ / 60},
              {"singers", singers_}};
  all.update(phonemes_.empty() ? Json{{"events", events_}}
                               : Json{{"lowest", pitch_name(lowest_)},
                                      {"highest", pitch_name(highest_)},
                                      {"phonemes", phonemes_},
                                      {"aligned", aligned_},
                                      {"notes_estimated", estimated_}});
  return all;
}

std::string preparation_text(const Json& result) {
  std::string text;
  const auto word = [](const Json& value) {
    return value.is_string() ? printable(value.get<std::string>()) : value.dump();
  };
  for (const Json& finding : result["findings"]) {
    text +=
        std::format("{}: {}: {}\n", word(finding["song"]), word(finding["action"]), word(finding["cause"]));
  }
  text += std::format("{} songs for training, {} for validation, {} excluded, {} left out\n",
                      word(result["training"]), word(result["validation"]), word(result["excluded"]),
                      word(result["left_out"]));
  if (result["training"] == 0) return text;
  if (result.contains("events")) {
    std::vector<std::string> counts;
    for (const auto& [name, count] : result["events"].items())
      counts.push_back(std::format("{} {}", word(count), printable(name)));
    return text + std::format("{:.1f} minutes, {} singers; {}\n", result["minutes"].get<double>(),
                              result["singers"].size(),
                              counts.empty() ? "audio alone, to train a vocoder" : join(counts, ", "));
  }
  if (result["aligned"] > 0)
    text += std::format("{} songs had no phoneme labels, and were aligned\n", word(result["aligned"]));
  if (result["notes_estimated"] > 0)
    text += std::format("{} songs had no score, and their notes were estimated\n",
                        word(result["notes_estimated"]));
  std::vector<std::string> rare;
  for (const auto& [symbol, count] : result["phonemes"].items()) {
    if (count < kRarePhoneme) rare.push_back(printable(symbol));
  }
  return text +
         std::format(
             "{:.1f} minutes, notes from {} to {}, {} phonemes{}\n", result["minutes"].get<double>(),
             word(result["lowest"]), word(result["highest"]), result["phonemes"].size(),
             rare.empty() ? "" : std::format(" (sung under {} times: {})", kRarePhoneme, join(rare, " ")));
}

}  // namespace kobushi
