#include "base/input.h"

#include <cerrno>
#include <cstring>

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

namespace kobushi {
namespace {

constexpr size_t kMaxPipedFile = size_t{2} << 30;

struct stat status_of(int descriptor) {
  struct stat status{};
  fstat(descriptor, &status);
  return status;
}

}  // namespace

Input::Input(const std::string& path) : name_(path == "-" ? "standard input" : path) {
  if (path == "-") {
    if (isatty(STDIN_FILENO) != 0) throw UsageError("no input: name a file or pipe one in");
    file_.reset(stdin, [](std::FILE*) {});
    return;
  }
  std::FILE* file = std::fopen(path.c_str(), "rb");
  if (file == nullptr) throw Error("{}: {}", name_, std::strerror(errno));
  file_.reset(file, [](std::FILE* open) { std::fclose(open); });
  if (S_ISDIR(status_of(descriptor()).st_mode)) throw Error("{}: is a folder, not a file", name_);
}

int Input::descriptor() const { return fileno(file_.get()); }

bool Input::is_regular_file() const { return S_ISREG(status_of(descriptor()).st_mode); }

size_t Input::size() const { return is_regular_file() ? status_of(descriptor()).st_size : 0; }

size_t Input::read_file(std::span<char> bytes) {
  if (bytes.empty()) return 0;
  const size_t count = std::fread(bytes.data(), 1, bytes.size(), file_.get());
  if (std::ferror(file_.get()) != 0) throw Error("{}: {}", name_, std::strerror(errno));
  return count;
}

size_t Input::read(std::span<char> bytes) {
  const size_t kept = peeked_.copy(bytes.data(), bytes.size());
  peeked_.erase(0, kept);
  return kept + read_file(bytes.subspan(kept));
}

std::string_view Input::peek(size_t count) {
  if (const size_t kept = peeked_.size(); kept < count) {
    peeked_.resize(count);
    peeked_.resize(kept + read_file(std::span(peeked_).subspan(kept)));
  }
  return std::string_view(peeked_).substr(0, count);
}

std::string Input::read_all(size_t limit) {
  const auto refuse_above = [&](size_t size) {
    if (size > limit) throw Error("{}: larger than the limit of {} MiB", name_, limit >> 20);
  };
  refuse_above(size());
  std::string all;
  std::string block(1 << 16, '\0');
  while (const size_t count = read(block)) {
    refuse_above(all.size() + count);
    all.append(block, 0, count);
  }
  return all;
}

MappedFile::MappedFile(Input& input) {
  const size_t size = input.size();
  if (size == 0) {
    const auto copy = std::make_shared<std::string>(input.read_all(kMaxPipedFile));
    bytes_ = *copy;
    owner_ = copy;
    return;
  }
  void* address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, input.descriptor(), 0);
  if (address == MAP_FAILED) throw Error("{}: {}", input.name(), std::strerror(errno));
  owner_.reset(address, [size](void* mapped) { munmap(mapped, size); });
  bytes_ = {static_cast<const char*>(address), size};
}

}  // namespace kobushi
