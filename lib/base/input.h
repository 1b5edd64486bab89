#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kobushi {

// A file, or standard input for "-", read from front to back.
class Input {
 public:
  explicit Input(const std::string& path);

  // What messages call this input.
  const std::string& name() const { return name_; }
  bool is_regular_file() const;
  int descriptor() const;

  // Fills `bytes`; returns a smaller count only at the end of the input.
  size_t read(std::span<char> bytes);
  // The next bytes, which `read` will still return.
  std::string_view peek(size_t count);
  std::string read_all(size_t limit);

 private:
  size_t read_file(std::span<char> bytes);

  std::string name_;
  std::shared_ptr<std::FILE> file_;
  std::string peeked_;
};

// The key of the utterance that comes from `path`: its stem, or "stdin".
std::string key_of(const std::string& path);

// A file that is installed with the tools, in ../share/kobushi seen from the program.
std::string bundled_path(const std::string& name);

// The files in a folder and in those below it, sorted, without hidden ones.
std::vector<std::string> files_below(const std::string& folder);

// A whole input in memory: mapped if it is a regular file, so it may exceed RAM.
class MappedFile {
 public:
  explicit MappedFile(Input& input);
  std::string_view bytes() const { return bytes_; }

 private:
  std::shared_ptr<void> owner_;
  std::string_view bytes_;
};

}  // namespace kobushi
