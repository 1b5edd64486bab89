#include <algorithm>
#include <cctype>

#include "base/error.h"
#include "base/text.h"
#include "labels/formats.h"

namespace kobushi {
namespace {

// Both forms are the same numbers and quoted strings; the long one has words around them that mean nothing.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : text_(text) {}

  double number() {
    skip_to_token();
    const size_t end = std::min(text_.find_first_of(" \t\n", at_), text_.size());
    const auto value = parse_number(text_.substr(at_, end - at_));
    if (!value) fail("a number");
    at_ = end;
    return *value;
  }

  size_t count() {
    const double value = number();
    if (value < 0 || value > static_cast<double>(text_.size())) fail("a count");
    return static_cast<size_t>(value);
  }

  std::string string() {
    skip_to_token();
    if (text_[at_] != '"') fail("a quoted text");
    std::string value;
    while (true) {
      const size_t close = text_.find('"', at_ + 1);
      if (close == std::string_view::npos) fail("a closing quote");
      value += text_.substr(at_ + 1, close - at_ - 1);
      at_ = close + 1;
      if (!text_.substr(at_).starts_with('"')) return value;
      value += '"';
    }
  }

 private:
  void skip_to_token() {
    for (; at_ < text_.size(); ++at_) {
      const char c = text_[at_];
      if (c == '"' || c == '-' || std::isdigit(static_cast<unsigned char>(c)) != 0) return;
      if (c == '[' || c == '!') at_ = std::min(text_.find(c == '[' ? ']' : '\n', at_), text_.size() - 1);
    }
    throw Error("the TextGrid is cut short");
  }

  [[noreturn]] void fail(std::string_view due) const {
    throw Error("line {}: expected {}", 1 + std::ranges::count(text_.substr(0, at_), '\n'), due);
  }

  std::string_view text_;
  size_t at_ = 0;
};

std::string in_quotes(const std::string& text) { return '"' + replace_all(text, "\"", "\"\"") + '"'; }

// Events of one class that overlap, which a tier cannot hold, go on further tiers of the same name.
std::vector<std::vector<Event>> tiers_of(std::vector<Event> events) {
  std::ranges::stable_sort(events, {}, [](const Event& event) { return std::tie(event.label, event.onset); });
  std::vector<std::vector<Event>> tiers;
  for (Event& event : events) {
    const auto fits = std::ranges::find_if(tiers, [&](const std::vector<Event>& tier) {
      const Event& last = tier.back();
      return last.label == event.label && last.offset <= event.onset &&
             (last.onset == last.offset) == (event.onset == event.offset);
    });
    (fits == tiers.end() ? tiers.emplace_back() : *fits).push_back(std::move(event));
  }
  return tiers;
}

std::string tier_items(const std::vector<Event>& tier, double end) {
  std::string text;
  size_t count = 0;
  if (tier[0].onset == tier[0].offset) {
    for (const Event& event : tier)
      text += std::format("        points [{}]:\n            number = {}\n            mark = {}\n", ++count,
                          event.onset, in_quotes(event.label));
    return std::format("        points: size = {}\n{}", count, text);
  }
  double time = 0;
  const auto until = [&](double offset, const std::string& label) {
    if (offset <= time) return;
    text += std::format(
        "        intervals [{}]:\n            xmin = {}\n            xmax = {}\n            text = {}\n",
        ++count, time, offset, in_quotes(label));
    time = offset;
  };
  for (const Event& event : tier) {
    until(event.onset, "");
    until(event.offset, event.label);
  }
  until(end, "");
  return std::format("        intervals: size = {}\n{}", count, text);
}

}  // namespace

Recording parse_textgrid(std::string_view text, const std::string& tier) {
  Tokens tokens(text);
  tokens.string();
  if (const std::string kind = tokens.string(); kind != "TextGrid")
    throw Error("is a Praat {}, not a TextGrid", kind);
  tokens.number();
  Recording recording{.duration = tokens.number()};
  std::vector<std::string> names;
  for (size_t tiers = tokens.count(); tiers > 0; --tiers) {
    const bool points = tokens.string() == "TextTier";
    const std::string& name = names.emplace_back(tokens.string());
    tokens.number();
    tokens.number();
    for (size_t items = tokens.count(); items > 0; --items) {
      Event event{.onset = tokens.number() + 0.0};
      event.offset = points ? event.onset : tokens.number();
      event.label = trim(tokens.string());
      if (!event.label.empty() && (tier.empty() || tier == name))
        recording.events.push_back(std::move(event));
    }
  }
  if (!tier.empty() && std::ranges::count(names, tier) == 0)
    throw Error("has no tier '{}'; its tiers are {}", tier, join(names, ", "));
  return recording;
}

std::string textgrid_text(const Recording& recording) {
  double end = std::max(0.001, recording.duration.value_or(0));
  for (const Event& event : recording.events) end = std::max(end, event.offset);
  std::vector<std::vector<Event>> tiers = tiers_of(recording.events);
  if (tiers.empty()) tiers.push_back({{.offset = end}});  // Praat needs a tier
  std::string text = std::format(
      "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\nxmin = 0\nxmax = {}\ntiers? <exists>\nsize "
      "= {}\nitem []:\n",
      end, tiers.size());
  for (size_t number = 0; const std::vector<Event>& tier : tiers) {
    text += std::format(
        "    item [{}]:\n        class = \"{}\"\n        name = {}\n        xmin = 0\n        xmax = {}\n{}",
        ++number, tier[0].onset == tier[0].offset ? "TextTier" : "IntervalTier", in_quotes(tier[0].label),
        end, tier_items(tier, end));
  }
  return text;
}

}  // namespace kobushi
