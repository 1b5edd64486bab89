#include "score/bars.h"

#include <algorithm>
#include <optional>

#include "base/error.h"
#include "score/tempo.h"

namespace kobushi {
namespace {

constexpr double kSlack = 1e-6;
constexpr double kGraceSeconds = 0.07;

struct Visit {
  size_t bar;
  int verse;
};

// Walks the bars as a player does. After D.C. or D.S., repeats are not taken again and the last ending is.
class Route {
 public:
  explicit Route(const std::vector<Bar>& bars) : bars_(bars), last_pass_(bars.size()), passes_(bars.size()) {
    for (size_t i = bars.size(); i-- > 0;) {
      if (bars[i].endings.empty()) continue;
      const bool same_group = i + 1 < bars.size() && !bars[i + 1].starts_repeat;
      last_pass_[i] = std::max(*bars[i].endings.rbegin(), same_group ? last_pass_[i + 1] : 0);
    }
  }

  std::vector<Visit> walk() {
    std::vector<Visit> visits;
    for (size_t i = 0, steps = 0; i < bars_.size(); ++steps) {
      if (steps > kMaxPerformedBars)
        throw Error("unfolds to more than the limit of {} bars", kMaxPerformedBars);
      const bool after_endings = i > 0 && bars_[i].endings.empty() && !bars_[i - 1].endings.empty();
      if ((bars_[i].starts_repeat || after_endings) && i > section_) start_section(i);
      if (!bars_[i].endings.empty() && !bars_[i].endings.contains(jumped_ ? last_pass_[i] : pass_)) {
        ++i;
        continue;
      }
      passes_[i] = std::max(passes_[i] + 1, pass_);
      visits.push_back({.bar = i, .verse = passes_[i]});
      i = next_after(i);
    }
    return visits;
  }

 private:
  void start_section(size_t bar) {
    section_ = bar;
    pass_ = 1;
  }

  size_t first_marked(bool Bar::* mark, size_t from) const {
    while (from < bars_.size() && !(bars_[from].*mark)) ++from;
    return from;
  }

  size_t next_after(size_t i) {
    const Bar& bar = bars_[i];
    if (jumped_ && bar.fine) return bars_.size();
    if (jumped_ && bar.to_coda && first_marked(&Bar::coda, i + 1) < bars_.size())
      return first_marked(&Bar::coda, i + 1);
    if (bar.repeat_times > 0 && !jumped_) {
      if (pass_ < std::max(bar.repeat_times, last_pass_[i])) {
        ++pass_;
        return section_;
      }
      if (bar.endings.empty()) start_section(i + 1);
    }
    if (jumped_ || (!bar.da_capo && !bar.dal_segno)) return i + 1;
    jumped_ = true;
    const size_t segno = first_marked(&Bar::segno, 0);
    start_section(bar.dal_segno && segno <= i ? segno : 0);
    return section_;
  }

  const std::vector<Bar>& bars_;
  std::vector<int> last_pass_;  // for a bar in an ending: the highest number in its group of endings
  std::vector<int> passes_;
  size_t section_ = 0;
  int pass_ = 1;
  bool jumped_ = false;
};

// The voice with the most lyrics or, without lyrics, the first.
std::string melody_voice(const std::vector<Bar>& bars) {
  std::map<std::string, int> lyrics;
  for (const Bar& bar : bars) {
    for (const WrittenNote& note : bar.notes) lyrics[note.voice] += note.verses.empty() ? 0 : 1;
  }
  const auto most = std::ranges::max_element(lyrics, {}, [](const auto& entry) { return entry.second; });
  return most == lyrics.end() ? "" : most->first;
}

// The notes of `voice`, and those of other voices that carry lyrics while it rests.
std::vector<WrittenNote> melody_of(const Bar& bar, const std::string& voice) {
  std::map<double, double> spans;
  for (const WrittenNote& note : bar.notes) {
    if (note.voice == voice && note.length > 0) spans[note.position] = note.position + note.length;
  }
  std::vector<WrittenNote> melody;
  for (const WrittenNote& note : bar.notes) {
    const auto after = spans.lower_bound(note.position + note.length - kSlack);
    const bool covered = after != spans.begin() && std::prev(after)->second > note.position + kSlack;
    if (note.voice == voice || (!note.verses.empty() && !covered)) melody.push_back(note);
  }
  std::ranges::stable_sort(melody, {}, &WrittenNote::position);
  return melody;
}

// The verse to sing in a bar: the pass's own if the bar has it, else the first that it has.
int verse_for(const std::vector<WrittenNote>& notes, int pass) {
  std::set<int> verses;
  for (const WrittenNote& note : notes) {
    for (const auto& [number, text] : note.verses) verses.insert(number);
  }
  return verses.empty() || verses.contains(pass) ? pass : *verses.begin();
}

void add_note(std::vector<Note>& notes, Note note, bool tied_back) {
  if (!notes.empty()) {
    Note& last = notes.back();
    if (tied_back && note.lyric.empty() && last.pitch == note.pitch && last.end > note.start - kSlack) {
      last.end = std::max(last.end, note.end);
      return;
    }
    if (note.start < last.start + kSlack) return;
    if (last.end > note.start - kSlack) last.end = note.start;
  }
  if (notes.size() == kMaxScoreNotes) throw Error("has more than the limit of {} notes", kMaxScoreNotes);
  notes.push_back(std::move(note));
}

// Grace notes take their time from the start of their main note, and the first of them takes its syllable.
void add_with_graces(std::vector<Note>& notes, std::vector<Note> graces, Note main, bool tied_back) {
  const double each =
      std::min(kGraceSeconds, (main.end - main.start) / 2 / static_cast<double>(graces.size() + 1));
  if (!graces.empty() && graces[0].lyric.empty()) std::swap(graces[0].lyric, main.lyric);
  for (Note& grace : graces) {
    grace.start = main.start;
    grace.end = main.start += each;
    add_note(notes, grace, false);
  }
  add_note(notes, std::move(main), tied_back);
}

// The tempo that is written before each bar, which a jump back must return to.
std::vector<std::optional<double>> tempi_on_entry(const std::vector<Bar>& bars) {
  std::vector<std::optional<double>> tempi(1);
  for (const Bar& bar : bars) tempi.push_back(bar.tempi.empty() ? tempi.back() : bar.tempi.rbegin()->second);
  return tempi;
}

TempoMap tempo_along(const std::vector<Bar>& bars, const std::vector<Visit>& visits) {
  const std::vector<std::optional<double>> on_entry = tempi_on_entry(bars);
  TempoMap tempo;
  double quarters = 0;
  bool sung_yet = false;
  size_t previous = 0;
  for (const Visit& visit : visits) {
    const Bar& bar = bars[visit.bar];
    if (std::exchange(previous, visit.bar) >= visit.bar && quarters > 0) {
      tempo.set(quarters, on_entry[visit.bar].value_or(60 / tempo.seconds(1)));
    }
    if (!on_entry[visit.bar] && !bar.tempi.empty()) {
      // A first mark that only a pickup or rests come before holds from the start.
      const double position = bar.tempi.begin()->first;
      const bool after_pickup = visit.bar == 1 && position == 0 && bars[0].length < bar.length;
      const bool mid_phrase = !bar.notes.empty() && bar.notes[0].position < position;
      if ((sung_yet && !after_pickup) || mid_phrase) tempo.set(quarters, kDefaultTempo);
    }
    for (const auto& [position, value] : bar.tempi) {
      at_place("bar " + bar.number, [&] { tempo.set(quarters + std::min(position, bar.length), value); });
    }
    sung_yet = sung_yet || !bar.notes.empty();
    quarters += bar.length;
  }
  return tempo;
}

}  // namespace

Score perform(const std::vector<Bar>& bars) {
  const std::vector<Visit> visits = Route(bars).walk();
  const TempoMap tempo = tempo_along(bars, visits);
  const std::string voice = melody_voice(bars);
  Score score;
  double quarters = 0;
  std::vector<Note> graces;
  for (const Visit& visit : visits) {
    const Bar& bar = bars[visit.bar];
    const std::vector<WrittenNote> melody = melody_of(bar, voice);
    const int verse = verse_for(melody, visit.verse);
    for (const WrittenNote& written : melody) {
      Note note{.start = tempo.seconds(quarters + written.position),
                .end = tempo.seconds(quarters + written.position + written.length),
                .pitch = written.pitch,
                .lyric = written.verses.contains(verse) ? written.verses.at(verse) : "",
                .place = "bar " + bar.number};
      if (written.length > 0) {
        add_with_graces(score.notes, std::exchange(graces, {}), std::move(note), written.tied_back);
      } else {
        graces.push_back(std::move(note));
      }
    }
    quarters += bar.length;
  }
  score.length = tempo.seconds(quarters);
  return score;
}

}  // namespace kobushi
