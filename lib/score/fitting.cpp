#include "score/fitting.h"

#include <algorithm>
#include <format>
#include <map>

#include "base/text.h"
#include "score/phonemes.h"

namespace kobushi {
namespace {

constexpr double kGlideSeconds = 0.07;

std::vector<std::string> stand_ins(const std::string& symbol, const std::vector<std::string>& inventory) {
  const std::string& nearest = inventory[nearest_phoneme(symbol, inventory)];
  // A voice whose labels name no language has the same phoneme under its bare name.
  const bool same =
      without_language(nearest) == without_language(symbol) && is_nucleus(nearest) == is_nucleus(symbol);
  if (nearest == symbol || (same && without_language(symbol).size() > 1)) return {nearest};
  std::vector<std::string> parts = simple_sounds(symbol);
  for (std::string& part : parts) part = inventory[nearest_phoneme(part, inventory)];
  return parts;
}

// A diphthong that is held over several notes glides in on the first, and out on the last.
std::vector<Phone> parts_of(const Phone& phone, const std::vector<std::string>& symbols, bool goes_on,
                            bool opens_note) {
  const auto held = std::ranges::find_if(symbols, is_nucleus);
  std::vector<Phone> parts;
  for (auto symbol = symbols.begin(); symbol != symbols.end(); ++symbol) {
    if (held != symbols.end() && ((symbol < held && phone.slur) || (symbol > held && goes_on))) continue;
    Phone& part = parts.emplace_back(phone);
    part.symbol = *symbol;
    if (held == symbols.end() || symbol == held) continue;
    part.slur = false;
    part.leads = symbol < held && opens_note;
    part.brief = true;
    part.given_seconds = kGlideSeconds;
  }
  return parts;
}

void share_time(std::vector<Phone>& parts) {
  const auto glides = static_cast<double>(std::ranges::count_if(parts, &Phone::brief));
  const double seconds = parts[0].end - parts[0].start;
  const double glide = std::min(kGlideSeconds, seconds / (glides + 2));
  double time = parts[0].start;
  for (Phone& part : parts) {
    part.start = time;
    part.end = time +=
        part.brief ? glide : (seconds - glides * glide) / (static_cast<double>(parts.size()) - glides);
  }
}

}  // namespace

std::set<std::string> fit_to_inventory(std::vector<Phone>& phones, const std::vector<std::string>& inventory,
                                       bool timed) {
  std::map<std::string, std::vector<std::string>> table = {{std::string(kRest), {std::string(kRest)}}};
  std::set<std::string> changes;
  std::vector<Phone> fitted;
  for (size_t i = 0; i < phones.size(); ++i) {
    const Phone& phone = phones[i];
    const auto [entry, is_new] = table.try_emplace(phone.symbol);
    if (is_new) entry->second = stand_ins(phone.symbol, inventory);
    if (const std::string sung = join(entry->second, " ");
        is_new && without_language(sung) != without_language(phone.symbol)) {
      changes.insert(std::format("{} as {}", without_language(phone.symbol), sung));
    }
    const bool opens_note = i == 0 || phones[i - 1].note != phone.note || phones[i - 1].leads;
    std::vector<Phone> parts =
        parts_of(phone, entry->second, i + 1 < phones.size() && phones[i + 1].slur, opens_note);
    if (timed && parts.size() > 1) share_time(parts);
    fitted.insert(fitted.end(), parts.begin(), parts.end());
  }
  phones = std::move(fitted);
  return changes;
}

}  // namespace kobushi
