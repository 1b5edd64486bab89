#include <algorithm>

#include "base/error.h"
#include "base/text.h"
#include "score/formats.h"
#include "score/ini.h"
#include "score/midi_file.h"

namespace kobushi {
namespace {

constexpr int kDrumChannel = 9;
constexpr double kNearQuarters = 0.26;      // how far a lyric may be from its note
constexpr double kClosedGapSeconds = 0.06;  // sequencers end notes a little early, which is no rest
constexpr size_t kMostParts = 1024;

bool is_vocaloid(const MidiTrack& track) {
  return !track.texts.empty() && track.texts[0].bytes.starts_with("DM:");
}

// VOCALOID keeps its notes in text events that join up to an INI file.
Score vocaloid_score(const MidiFile& file, const MidiTrack& track) {
  const auto sections_of = [](const MidiTrack& each) {
    std::string text;
    for (const MidiText& piece : each.texts)
      text += piece.bytes.substr(std::min(piece.bytes.size(), piece.bytes.find(':', 3) + 1));
    std::map<std::string, IniSection> sections;
    for (IniSection& section : parse_ini(utf8_or_shift_jis(text)))
      sections[section.name] = std::move(section);
    return sections;
  };
  std::map<std::string, IniSection> sections = sections_of(track);
  const std::string bars_before =
      sections_of(*std::ranges::find_if(file.tracks, is_vocaloid))["Master"].text("premeasure");
  const double origin = file.tempo.seconds(parse_number(bars_before).value_or(0) * file.first_bar);
  const auto seconds = [&](double ticks) {
    return file.tempo.seconds(ticks / file.ticks_per_quarter) - origin;
  };
  Score score;
  for (const auto& [time, names] : sections["EventList"].values) {
    for (const std::string& name : split(names, ",")) {
      const IniSection& event = sections[name];
      if (event.text("type") != "Anote") continue;
      const double ticks = parse_numbers({time})[0];
      const std::vector<std::string> lyric = split(sections[event.text("lyrichandle")].text("l0"), "\",");
      score.notes.push_back({seconds(ticks), seconds(ticks + event.number("length")), event.number("note#"),
                             lyric.empty() ? "" : lyric[0], name});
    }
  }
  return score;
}

// A track's lyric events or, in karaoke files, its text events. Spaces between the words tell where each
// ends.
std::vector<MidiText> syllables_of(const MidiTrack& track) {
  std::vector<MidiText> pieces =
      track.lyrics.empty() && track.texts.size() > 3 && !is_vocaloid(track) ? track.texts : track.lyrics;
  std::erase_if(pieces,
                [](const MidiText& piece) { return piece.bytes.empty() || piece.bytes.starts_with('@'); });
  for (MidiText& piece : pieces) {
    if (piece.bytes.find_first_of("/\\") == 0) piece.bytes[0] = '\n';
  }
  const auto is_blank = [](char c) { return c == ' ' || c == '\n' || c == '\r'; };
  const auto ends_word = [&](size_t i) {
    return i + 1 == pieces.size() || is_blank(pieces[i].bytes.back()) || is_blank(pieces[i + 1].bytes[0]);
  };
  size_t word_ends = 0;
  for (size_t i = 0; i + 1 < pieces.size(); ++i) word_ends += ends_word(i) ? 1 : 0;
  std::vector<MidiText> syllables;
  for (size_t i = 0; i < pieces.size(); ++i) {
    const std::string text(trim(pieces[i].bytes));
    const bool goes_on = 4 * word_ends > pieces.size() && !ends_word(i) && !text.ends_with('-');
    if (!text.empty()) syllables.push_back({pieces[i].time, text + (goes_on ? "-" : "")});
  }
  return syllables;
}

const MidiChannel::Note* note_near(const MidiChannel& channel, double time) {
  auto nearest = std::ranges::lower_bound(channel.notes, time, {}, &MidiChannel::Note::start);
  if (nearest != channel.notes.begin() &&
      (nearest == channel.notes.end() || time - std::prev(nearest)->start < nearest->start - time))
    --nearest;
  return nearest != channel.notes.end() && std::abs(nearest->start - time) < kNearQuarters ? &*nearest
                                                                                           : nullptr;
}

Score channel_score(const MidiFile& file, const MidiChannel& channel,
                    const std::vector<MidiText>& syllables) {
  Score score;
  for (const MidiChannel::Note& note : channel.notes) {
    const double start = file.tempo.seconds(note.start);
    if (!score.notes.empty() && start - score.notes.back().end < kClosedGapSeconds)
      score.notes.back().end = std::max(score.notes.back().end, start);
    score.notes.push_back({start, file.tempo.seconds(note.end), static_cast<double>(note.key), "",
                           std::format("at {:.2f} s", start)});
  }
  for (const MidiText& syllable : syllables) {
    if (const MidiChannel::Note* note = note_near(channel, syllable.time)) {
      Note& sung = score.notes[note - channel.notes.data()];
      sung.lyric += (sung.lyric.empty() ? "" : " ") +
                    at_place(sung.place, [&] { return utf8_or_shift_jis(syllable.bytes); });
    }
  }
  Curve bend{.is_bend = true};
  for (const auto& [time, semitones] : channel.bends) {  // each holds until the next
    const double seconds = file.tempo.seconds(time);
    bend.points.insert(bend.points.end(), {{seconds, bend.points.empty() ? 0 : bend.points.back().semitones},
                                           {seconds, semitones}});
  }
  if (!bend.points.empty())
    bend.points.push_back(
        {std::max(score.notes.back().end + 1, bend.points.back().seconds), bend.points.back().semitones});
  score.curves.push_back(std::move(bend));
  return score;
}

struct Part {
  const MidiTrack* track = nullptr;
  const MidiChannel* channel = nullptr;  // null for VOCALOID's
  std::vector<MidiText> syllables;
};

// Lyrics may be on a track without notes. They go to the part of their own track, or else of any, that they
// fit best.
void give_lyrics(const MidiTrack& track, std::vector<Part>& parts) {
  const std::vector<MidiText> syllables = syllables_of(track);
  const auto fit = [&](const Part& part) {
    const auto is_near = [&](const MidiText& each) {
      return part.channel != nullptr && note_near(*part.channel, each.time) != nullptr;
    };
    const auto hits = static_cast<double>(std::ranges::count_if(syllables, is_near));
    return hits == 0 ? std::pair(false, 0.0)
                     : std::pair(part.track == &track,
                                 hits / static_cast<double>(syllables.size() + part.channel->notes.size()));
  };
  const auto best = std::ranges::max_element(parts, {}, fit);
  if (best != parts.end() && fit(*best).second > 0.1 && syllables.size() > best->syllables.size())
    best->syllables = syllables;
}

}  // namespace

Score parse_midi(std::string_view bytes, const std::string& part) {
  const MidiFile file = parse_midi_file(bytes);
  std::vector<Part> parts;
  for (const MidiTrack& track : file.tracks) {
    if (is_vocaloid(track)) parts.push_back({.track = &track});
    for (const auto& [number, channel] : track.channels) {
      if (number != kDrumChannel && !channel.notes.empty())
        parts.push_back({.track = &track, .channel = &channel});
    }
  }
  if (parts.size() > kMostParts) throw Error("has more than the limit of {} parts", kMostParts);
  for (const MidiTrack& track : file.tracks) give_lyrics(track, parts);
  std::vector<PartSummary> summaries(parts.size());
  std::ranges::transform(parts, summaries.begin(), [](const Part& each) {
    return PartSummary{.name = each.track->name,
                       .has_notes = true,
                       .has_lyrics = each.channel == nullptr || !each.syllables.empty()};
  });
  const Part& chosen = parts[choose_part(summaries, part)];
  return chosen.channel == nullptr ? vocaloid_score(file, *chosen.track)
                                   : channel_score(file, *chosen.channel, chosen.syllables);
}

}  // namespace kobushi
