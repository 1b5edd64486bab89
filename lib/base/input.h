#pragma once

#include <cstddef>
#include <cstdio>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace kobushi {

// A file, or standard input for "-", read from front to back.
class Input {
 public:
  explicit Input(const std::string& path);

  // What messages call this input.
  const std::string& name() const { return name_; }
  bool is_regular_file() const;
  int descriptor() const;
  // In bytes; 0 unless it is a regular file.
  size_t size() const;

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
