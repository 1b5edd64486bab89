#include "base/output.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>
#include <cstring>

#include <fcntl.h>
#include <unistd.h>

#include "base/error.h"
#include "base/report.h"

namespace kobushi {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPartialPrefix = ".kobushi-partial-";

std::array<std::atomic<const char*>, 1024> partial_paths;

void swap_partial_path(const char* from, const char* to) {
  for (auto& slot : partial_paths) {
    const char* expected = from;
    if (slot.compare_exchange_strong(expected, to)) return;
  }
}

}  // namespace

Output::Output(const std::string& path, Content content) : name_(path == "-" ? "standard output" : path) {
  if (path != "-" && path != "/dev/stdout") open(path);
  is_terminal_ = isatty(fileno(file_)) != 0;
  if (content == Content::kBinary && is_terminal_) {
    throw UsageError("will not write binary data to a terminal: use -o FILE, or a pipe");
  }
  if ((fcntl(fileno(file_), F_GETFL) & O_APPEND) == 0) start_ = ftello(file_);
}

void Output::open(const std::string& path) {
  const fs::file_status existing = fs::status(path);
  if (fs::exists(existing) && (!fs::is_regular_file(existing) || path.starts_with("/dev/fd/"))) {
    file_ = std::fopen(path.c_str(), "wb");
    check(file_ != nullptr);
    return;
  }
  static std::atomic<int> serial;
  target_ = fs::weakly_canonical(path);
  partial_ = target_.parent_path() / std::format("{}{}-{}", kPartialPrefix, getpid(), serial++);
  file_ = std::fopen(partial_.c_str(), "wbx");
  check(file_ != nullptr);
  swap_partial_path(nullptr, partial_.c_str());
  if (fs::exists(existing)) fs::permissions(partial_, existing.permissions());
}

Output::~Output() {
  if (file_ != stdout) std::fclose(file_);
  if (partial_.empty()) return;
  unlink(partial_.c_str());
  swap_partial_path(partial_.c_str(), nullptr);
}

void Output::check(bool succeeded) const {
  if (!succeeded) throw Error("{}: cannot write: {}", name_, std::strerror(errno));
}

void Output::write(std::string_view bytes) {
  if (is_terminal_) clear_status();
  check(bytes.empty() || std::fwrite(bytes.data(), 1, bytes.size(), file_) == bytes.size());
}

void Output::flush() { check(std::fflush(file_) == 0); }

void Output::rewrite_start(std::string_view bytes) {
  if (start_ < 0) return;
  flush();
  check(pwrite(fileno(file_), bytes.data(), bytes.size(), start_) == std::ssize(bytes));
}

void Output::commit() {
  flush();
  if (partial_.empty()) return;
  if (durable_) check(fsync(fileno(file_)) == 0);
  check(std::rename(partial_.c_str(), target_.c_str()) == 0);
}

void write_file(const std::string& path, std::string_view bytes, Output::Content content) {
  Output output(path, content);
  output.write(bytes);
  output.commit();
}

void make_folder(const fs::path& path) {
  std::error_code error;
  fs::create_directories(path, error);
  if (error) throw Error("{}: cannot make the folder: {}", path.string(), error.message());
}

void remove_partial_outputs() noexcept {
  for (const auto& slot : partial_paths) {
    if (const char* path = slot.load()) unlink(path);
  }
}

bool is_partial_output(const fs::path& path) { return path.filename().string().starts_with(kPartialPrefix); }

}  // namespace kobushi
