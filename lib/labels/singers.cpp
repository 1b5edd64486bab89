#include "labels/singers.h"

#include <algorithm>

#include <fnmatch.h>

#include "base/error.h"
#include "base/table.h"
#include "base/text.h"

namespace kobushi {

cli::Option singers_option(std::string& table_path) {
  return cli::option("singers", table_path, "FILE",
                     "a table of recording (or shell pattern) and singer; by default a singer column, or "
                     "else the name up to its first _");
}

Singers::Singers(const std::string& table_path) : path_(table_path) {
  if (table_path.empty()) return;
  parse_text_file(Input(table_path), [&](const std::string& text) {
    std::vector<Row> rows = parse_table(text);
    size_t singer = 1;
    const auto header = std::ranges::find_if(rows, [&](const Row& row) {
      const auto named = std::ranges::find(row.cells, "singer", lower);
      if (named != row.cells.end() && row.cells.size() > 1) singer = named - row.cells.begin();
      return named != row.cells.end() && row.cells.size() > 1;
    });
    rows.erase(rows.begin(),
               header != rows.end() ? header + 1 : std::ranges::find_if(rows, [](const Row& row) {
                 return row.cells.size() > 1;
               }));
    for (const Row& row : rows) {
      const std::string key = recording_key(row.text(singer == 0 ? 1 : 0));
      const std::string name = row.spaced && singer == 1 && row.cells.size() > 2
                                   ? join({row.cells.begin() + 1, row.cells.end()}, " ")
                                   : row.text(singer);
      if (by_key_.emplace(key, name).first->second != name)
        throw Error("line {}: '{}' has two singers", row.line, key);
      if (key.find_first_of("*?[") != std::string::npos) by_pattern_.emplace_back(key, name);
    }
  });
}

std::string Singers::of(const Recording& recording) const {
  if (path_.empty())
    return recording.singer.empty() ? recording.key.substr(0, recording.key.find('_', 1)) : recording.singer;
  if (const auto found = by_key_.find(recording.key); found != by_key_.end()) return found->second;
  for (const auto& [pattern, singer] : by_pattern_) {
    if (fnmatch(pattern.c_str(), recording.key.c_str(), 0) == 0) return singer;
  }
  throw Error("{}: names no singer for '{}'", path_, recording.key);
}

}  // namespace kobushi
