#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct zip;

namespace kobushi {

class ZipArchive {
 public:
  // `bytes` must outlive this. `limit` bounds all that is unpacked.
  ZipArchive(std::string_view bytes, size_t limit);

  std::vector<std::string> names() const;
  std::string read(const std::string& name);

 private:
  std::unique_ptr<zip, void (*)(zip*)> archive_;
  size_t limit_;
  size_t unpacked_ = 0;
};

}  // namespace kobushi
