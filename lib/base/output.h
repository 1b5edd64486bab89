#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string>
#include <string_view>

namespace kobushi {

// Standard output for "-", or a file that appears whole at `commit` or not at all.
class Output {
 public:
  enum class Content { kText, kBinary };

  // Refuses to send binary content to a terminal.
  Output(const std::string& path, Content content);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  void write(std::string_view bytes);
  void flush();
  // Replaces the first bytes written, if the destination can seek; a pipe is left as it is.
  void rewrite_start(std::string_view bytes);
  // Makes `commit` wait until the bytes are on the disk.
  void make_durable() { durable_ = true; }
  void commit();

 private:
  void open(const std::string& path);
  void check(bool succeeded) const;

  std::string name_;
  std::FILE* file_ = stdout;
  std::filesystem::path target_;
  std::string partial_;  // where the bytes lie until `commit`; empty when they go straight to their place
  off_t start_ = -1;     // negative when the destination cannot seek
  bool durable_ = false;
  bool is_terminal_ = false;
};

void write_file(const std::string& path, std::string_view bytes, Output::Content content);

// With its parents, unless it is there.
void make_folder(const std::filesystem::path& path);

// Deletes the files of outputs that are not committed. Safe in a signal handler.
void remove_partial_outputs() noexcept;

// Whether `path` is such a file, left by a process that was killed outright.
bool is_partial_output(const std::filesystem::path& path);

}  // namespace kobushi
