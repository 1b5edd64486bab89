#include "base/zip.h"

#include <zip.h>

#include "base/error.h"

namespace kobushi {

ZipArchive::ZipArchive(std::string_view bytes, size_t limit) : archive_(nullptr, zip_discard), limit_(limit) {
  zip_source_t* source = zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr);
  archive_.reset(zip_open_from_source(source, ZIP_RDONLY, nullptr));
  if (archive_) return;
  zip_source_free(source);
  throw Error("the archive is cut short or damaged");
}

std::vector<std::string> ZipArchive::names() const {
  std::vector<std::string> all;
  for (zip_int64_t i = 0; i < zip_get_num_entries(archive_.get(), 0); ++i) {
    if (const char* name = zip_get_name(archive_.get(), i, 0)) all.emplace_back(name);
  }
  return all;
}

std::string ZipArchive::read(const std::string& name) {
  zip_stat_t status;
  if (zip_stat(archive_.get(), name.c_str(), 0, &status) != 0) throw Error("the archive has no '{}'", name);
  if (status.size > limit_ - unpacked_) throw Error("unpacks to more than the limit of {} MiB", limit_ >> 20);
  unpacked_ += status.size;
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen(archive_.get(), name.c_str(), 0),
                                                               zip_fclose);
  std::string content(status.size + 1, '\0');  // reading past the end makes libzip verify the checksum
  if (!file || std::cmp_not_equal(zip_fread(file.get(), content.data(), content.size()), status.size) ||
      zip_fread(file.get(), &content.back(), 1) != 0) {
    throw Error("'{}' in the archive is damaged", name);
  }
  content.pop_back();
  return content;
}

}  // namespace kobushi
