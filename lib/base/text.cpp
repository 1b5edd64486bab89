#include "base/text.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <boost/algorithm/string.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <iconv.h>

#include "base/error.h"

namespace kobushi {
namespace {

constexpr size_t kMaxTextBytes = 256 << 20;

}  // namespace

std::string read_text(Input& input) {
  const std::string bytes = input.read_all(kMaxTextBytes);
  return at_place(input.name(), [&] { return decode_text(bytes); });
}

std::string decode_text(std::string_view bytes) {
  const bool wide = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  std::string text = to_utf8(bytes, wide ? "UTF-16" : "UTF-8");
  if (text.find('\0') != std::string::npos) throw Error("not UTF-8 text; save it as UTF-8");
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  text = replace_all(std::move(text), "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  return text;
}

std::string to_utf8(std::string_view bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  if (reinterpret_cast<intptr_t>(converter) == -1) throw Error("unknown text encoding '{}'", encoding);
  std::string text(3 * bytes.size(), '\0');
  char* from = const_cast<char*>(bytes.data());
  char* to = text.data();
  size_t unread = bytes.size();
  size_t room = text.size();
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  if (unread > 0) {
    throw Error("line {}: not {} text; save it as UTF-8", 1 + std::ranges::count(text, '\n'), encoding);
  }
  return text;
}

bool is_utf8(std::string_view bytes) {
  return boost::locale::conv::utf_to_utf<char>(bytes.data(), bytes.data() + bytes.size()) == bytes;
}

std::u32string code_points(std::string_view utf8) {
  return boost::locale::conv::utf_to_utf<char32_t>(utf8.data(), utf8.data() + utf8.size());
}

std::string_view trim(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first);
}

std::string lower(std::string_view text) { return boost::to_lower_copy(std::string(text)); }

std::vector<std::string> split(std::string_view text, std::string_view separators) {
  std::vector<std::string> parts;
  boost::split(parts, text, [&](char c) { return separators.find(c) != std::string_view::npos; });
  std::erase(parts, "");
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return boost::join(parts, separator);
}

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  boost::replace_all(text, from, to);
  return text;
}

std::string printable(std::string_view text) {
  std::string safe(text);
  std::ranges::replace_if(safe, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return safe;
}

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '/' || c == '_' || c == '-';
  };
  return std::ranges::all_of(text, is_plain) ? text : '\'' + replace_all(text, "'", R"('\'')") + '\'';
}

std::optional<double> parse_number(std::string_view text) {
  text = trim(text);
  std::string digits(text.substr(text.starts_with('+') ? 1 : 0));
  std::ranges::replace(digits, ',', '.');
  double value = 0;
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(digits.data(), end, value);
  if (error != std::errc() || stop != end || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::vector<double> parse_numbers(const std::vector<std::string>& words) {
  std::vector<double> numbers;
  for (const std::string& word : words) {
    const std::optional<double> number = parse_number(word);
    if (!number) throw Error("'{}' is not a number", word);
    numbers.push_back(*number);
  }
  return numbers;
}

}  // namespace kobushi
