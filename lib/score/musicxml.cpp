#include "score/musicxml.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <optional>

#include <pugixml.hpp>

#include "base/error.h"
#include "base/text.h"
#include "score/bars.h"

namespace kobushi {
namespace {

using Node = pugi::xml_node;

// A part's <measure> elements or, in a timewise score, its <part> element in each.
struct Part {
  std::string id;
  std::string name;
  std::vector<Node> measures;
};

double number_in(Node node, double absent) {
  if (!node) return absent;
  if (const auto value = parse_number(node.child_value())) return *value;
  throw Error("<{}> holds '{}', which is not a number", node.name(), node.child_value());
}

std::vector<int> whole_numbers(std::string text) {
  std::ranges::replace_if(text, [](unsigned char c) { return std::isdigit(c) == 0; }, ' ');
  std::vector<int> numbers;
  for (const std::string& word : split(text))
    numbers.push_back(static_cast<int>(std::min(1e6, parse_number(word).value_or(0))));
  return numbers;
}

// In quarter notes, for a <type> or <beat-unit> with its dots.
double note_value(Node type, Node dot) {
  static const std::vector<std::string> names =
      split("long breve whole half quarter eighth 16th 32nd 64th 128th 256th");
  const auto found = std::ranges::find(names, trim(type.child_value()));
  if (found == names.end()) return 0;
  double value = std::ldexp(16, static_cast<int>(names.begin() - found));
  for (double added = value / 2; dot; dot = dot.next_sibling(dot.name()), added /= 2) value += added;
  return value;
}

// <sound tempo> is what is played; a metronome mark such as "c. 72" or "72-80" serves where there is none.
std::optional<double> tempo_in(Node element, Node sound) {
  if (const auto played = parse_number(sound.attribute("tempo").value()); played && *played > 0)
    return played;
  for (const Node type : element.children("direction-type")) {
    const Node mark = type.child("metronome");
    const std::vector<int> numbers = whole_numbers(mark.child_value("per-minute"));
    if (numbers.empty()) continue;
    const double beats = parse_number(mark.child_value("per-minute")).value_or(numbers[0]);
    const double unit = note_value(mark.child("beat-unit"), mark.child("beat-unit-dot"));
    if (beats * unit > 0) return beats * unit;
  }
  return std::nullopt;
}

std::map<int, std::string> verses_of(Node note) {
  std::map<int, std::string> verses;
  int place = 0;
  for (const Node lyric : note.children("lyric")) {
    const std::vector<int> numbers = whole_numbers(lyric.attribute("number").value());
    std::vector<std::string> texts;
    bool goes_on = false;
    for (const Node child : lyric.children()) {
      const std::string_view name = child.name();
      const std::string_view value = trim(child.child_value());
      if (name == "syllabic") goes_on = value == "begin" || value == "middle";
      if (name == "text")
        texts.push_back(std::string(value) + (goes_on && !value.empty() && !value.ends_with('-') ? "-" : ""));
    }
    ++place;
    if (const std::string text = join(texts, " "); !trim(text).empty()) {
      verses.emplace(numbers.empty() ? place : numbers.back(), text);
    }
  }
  return verses;
}

class PartReader {
 public:
  Bar read(Node measure) {
    const Node numbered = measure.attribute("number") ? measure : measure.parent();
    bar_ = {.number = numbered.attribute("number").value(), .endings = open_ending_};
    position_ = 0;
    at_place("bar " + bar_.number, [&] {
      for (const Node element : measure.children()) read_element(element);
    });
    if (bar_.length == 0) bar_.length = metre_;
    return std::move(bar_);
  }

 private:
  void read_element(Node element) {
    const std::string_view name = element.name();
    if (name == "note") read_note(element);
    if (name == "backup") position_ = std::max(0.0, position_ - duration(element));
    if (name == "forward") position_ += duration(element);
    if (name == "attributes") read_attributes(element);
    if (name == "barline") read_barline(element);
    if (name == "direction" || name == "barline") read_sound(element, element.child("sound"));
    if (name == "sound") read_sound(element, element);
    bar_.length = std::max(bar_.length, position_);
  }

  double duration(Node element) const {
    const double written = note_value(element.child("type"), element.child("dot")) * divisions_;
    const double divisions = number_in(element.child("duration"), written);
    if (divisions < 0) throw Error("a duration is negative");
    return divisions / divisions_;
  }

  void read_attributes(Node attributes) {
    divisions_ = number_in(attributes.child("divisions"), divisions_);
    if (divisions_ <= 0) throw Error("<divisions> must be above 0");
    if (const Node transpose = attributes.child("transpose")) {
      transposition_ =
          number_in(transpose.child("chromatic"), 0) + 12 * number_in(transpose.child("octave-change"), 0);
    }
    if (const auto unit = parse_number(attributes.child("time").child_value("beat-type"));
        unit && *unit > 0) {
      metre_ = 0;
      for (const int beats : whole_numbers(attributes.child("time").child_value("beats")))
        metre_ += beats * 4 / *unit;
    }
  }

  double pitch_of(Node pitch) const {
    const std::string step = lower(trim(pitch.child_value("step")));
    const size_t semitone = std::string_view("c d ef g a b").find(step);
    if (step.size() != 1 || semitone == std::string::npos)
      throw Error("'{}' is no note name", pitch.child_value("step"));
    const double number = 12 * (number_in(pitch.child("octave"), 4) + 1) + static_cast<double>(semitone) +
                          number_in(pitch.child("alter"), 0) + transposition_;
    if (number < 0 || number > 140) throw Error("a note is outside the range of hearing");
    return number;
  }

  void read_note(Node element) {
    const bool in_chord = !element.child("chord").empty();
    const double length = element.child("grace") ? 0 : duration(element);
    if (!in_chord) {
      chord_start_ = std::exchange(position_, position_ + length);
      chord_is_open_ = false;
    }
    if (!element.child("pitch") || element.child("cue") || (length == 0 && !element.child("grace"))) return;
    const std::string_view voice = trim(element.child_value("voice"));
    WrittenNote note{.position = chord_start_,
                     .length = length,
                     .pitch = pitch_of(element.child("pitch")),
                     .tied_back = element.find_child_by_attribute("tie", "type", "stop") ||
                                  element.child("notations").find_child_by_attribute("tied", "type", "stop"),
                     .voice = std::string(voice.empty() ? "1" : voice),
                     .verses = verses_of(element)};
    if (!std::exchange(chord_is_open_, true)) return bar_.notes.push_back(std::move(note));
    WrittenNote& top = bar_.notes.back();
    top.verses.merge(note.verses);
    if (note.pitch > top.pitch) std::tie(top.pitch, top.tied_back) = std::tie(note.pitch, note.tied_back);
  }

  void read_barline(Node barline) {
    const Node repeat = barline.child("repeat");
    const std::string_view direction = repeat.attribute("direction").value();
    bar_.starts_repeat = bar_.starts_repeat || direction == "forward";
    if (direction == "backward") bar_.repeat_times = std::max(1, repeat.attribute("times").as_int(2));
    if (const Node ending = barline.child("ending");
        std::string_view(ending.attribute("type").value()) == "start") {
      const std::vector<int> numbers = whole_numbers(ending.attribute("number").value());
      bar_.endings = open_ending_ = {numbers.begin(), numbers.end()};
    } else if (ending || direction == "backward") {
      open_ending_.clear();
    }
    if (std::max(bar_.repeat_times, bar_.endings.empty() ? 0 : *bar_.endings.rbegin()) > kMaxRepeats) {
      throw Error("a repeat is played more than the limit of {} times", kMaxRepeats);
    }
  }

  void read_sound(Node element, Node sound) {
    if (const auto tempo = tempo_in(element, sound)) bar_.tempi[position_] = *tempo;
    bar_.da_capo = bar_.da_capo || sound.attribute("dacapo").as_bool();
    for (const auto& [name, mark] : {std::pair("segno", &Bar::segno),
                                     {"coda", &Bar::coda},
                                     {"fine", &Bar::fine},
                                     {"dalsegno", &Bar::dal_segno},
                                     {"tocoda", &Bar::to_coda}}) {
      bar_.*mark = bar_.*mark || sound.attribute(name);
    }
  }

  Bar bar_;
  double position_ = 0;
  double chord_start_ = 0;
  bool chord_is_open_ = false;
  double divisions_ = 1;
  double metre_ = 4;
  double transposition_ = 0;
  std::set<int> open_ending_;
};

std::vector<Part> parts_of(Node root) {
  std::vector<Part> parts;
  for (const Node part : root.children("part")) {
    const auto measures = part.children("measure");
    parts.push_back({.id = part.attribute("id").value(), .measures = {measures.begin(), measures.end()}});
  }
  for (const Node measure : root.children("measure")) {
    size_t index = 0;
    for (const Node part : measure.children("part")) {
      if (index == parts.size()) parts.push_back({.id = part.attribute("id").value()});
      parts[index++].measures.push_back(part);
    }
  }
  std::map<std::string, std::string> names;
  for (const Node entry : root.child("part-list"))
    names[entry.attribute("id").value()] = trim(entry.child_value("part-name"));
  for (Part& part : parts) part.name = names[part.id];
  return parts;
}

PartSummary summary_of(const Part& part, const std::vector<Bar>& bars) {
  PartSummary summary{.name = part.name, .id = part.id};
  for (const Bar& bar : bars) {
    summary.has_notes = summary.has_notes || !bar.notes.empty();
    summary.has_lyrics = summary.has_lyrics || std::ranges::any_of(bar.notes, [](const WrittenNote& note) {
                           return !note.verses.empty();
                         });
  }
  return summary;
}

// Tempi, endings and jumps are often written in the top part only, but hold for all.
void share_marks(const Bar& from, Bar& to) {
  to.tempi.insert(from.tempi.begin(), from.tempi.end());
  to.length = std::max(to.length, from.length);
  to.repeat_times = std::max(to.repeat_times, from.repeat_times);
  if (to.endings.empty()) to.endings = from.endings;
  for (const auto mark : {&Bar::starts_repeat, &Bar::segno, &Bar::coda, &Bar::da_capo, &Bar::dal_segno,
                          &Bar::to_coda, &Bar::fine}) {
    to.*mark = to.*mark || from.*mark;
  }
}

// pugixml knows the Unicode encodings; Japanese editors also declare Shift_JIS.
void load(pugi::xml_document& document, std::string_view xml) {
  const pugi::xml_parse_result result =
      document.load_buffer(xml.data(), xml.size(), pugi::parse_default | pugi::parse_declaration);
  if (result.status == pugi::status_no_document_element) throw Error("is not a MusicXML score");
  if (!result) {
    const auto line = 1 + std::ranges::count(xml.substr(0, result.offset), '\n');
    throw Error("line {}: the XML is cut short or malformed ({})", line, result.description());
  }
  const std::string declared = lower(document.child("xml").attribute("encoding").value());
  if (result.encoding == pugi::encoding_utf8 && !declared.empty() && !declared.starts_with("utf")) {
    document.load_string(to_utf8(xml, declared == "shift_jis" ? "CP932" : declared).c_str());
  }
}

}  // namespace

Score parse_musicxml(std::string_view xml, const std::string& part) {
  pugi::xml_document document;
  load(document, xml);
  const Node root = document.document_element();
  if (std::string_view(root.name()) == "museScore") throw Error("{}", kMuseScoreAdvice);
  if (!std::string_view(root.name()).starts_with("score-")) throw Error("is XML, but not a MusicXML score");
  const std::vector<Part> parts = parts_of(root);
  if (parts.empty()) return {};
  std::vector<std::vector<Bar>> bars;
  std::vector<PartSummary> summaries;
  for (const Part& each : parts) {
    if (each.measures.size() > kMaxPerformedBars)
      throw Error("has more than the limit of {} bars", kMaxPerformedBars);
    PartReader reader;
    bars.emplace_back();
    for (const Node measure : each.measures) bars.back().push_back(reader.read(measure));
    summaries.push_back(summary_of(each, bars.back()));
  }
  std::vector<Bar> sung = std::move(bars[choose_part(summaries, part)]);
  for (const std::vector<Bar>& other : bars) {
    for (size_t i = 0; i < std::min(other.size(), sung.size()); ++i) share_marks(other[i], sung[i]);
  }
  return perform(sung);
}

}  // namespace kobushi
