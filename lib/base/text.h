#pragma once

#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/input.h"

namespace kobushi {

// A text file as UTF-8 with "\n" line ends. A byte-order mark names its encoding; without one it is UTF-8.
std::string read_text(Input& input);
std::string decode_text(std::string_view bytes);

// What `parse` makes of a text file's content. Its errors get the file's name.
template <class Parse>
auto parse_text_file(Input input, const Parse& parse) {
  std::string text = read_text(input);
  return at_place(input.name(), [&] { return parse(std::move(text)); });
}

// `bytes` in `encoding` (an iconv name) as UTF-8.
std::string to_utf8(std::string_view bytes, const std::string& encoding);
bool is_utf8(std::string_view bytes);
std::u32string code_points(std::string_view utf8);

std::string_view trim(std::string_view text);
std::string lower(std::string_view text);
// The runs of characters that are not in `separators`.
std::vector<std::string> split(std::string_view text, std::string_view separators = " \t\n");
// Views of the lines in turn, without their ends. Empty ones are kept, so that they can be counted.
inline auto lines_of(std::string_view text) {
  return text | std::views::split('\n') |
         std::views::transform([](auto line) { return std::string_view(line.begin(), line.end()); });
}

std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string replace_all(std::string text, std::string_view from, std::string_view to);
// `text` with control characters blanked, so that it stays on its line and cannot steer a terminal.
std::string printable(std::string_view text);

// `text` as one word of a shell command.
std::string shell_word(const std::string& text);

// A finite number with a decimal point or comma, in any locale.
std::optional<double> parse_number(std::string_view text);

// Throws at a word that is no number.
std::vector<double> parse_numbers(const std::vector<std::string>& words);

}  // namespace kobushi
