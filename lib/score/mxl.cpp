#include <memory>

#include <pugixml.hpp>
#include <zip.h>

#include "base/error.h"
#include "score/musicxml.h"

namespace kobushi {
namespace {

std::string read_entry(zip_t* archive, const std::string& name) {
  zip_stat_t status;
  if (zip_stat(archive, name.c_str(), 0, &status) != 0)
    throw Error("the archive has no '{}', so it is no .mxl score", name);
  if (status.size > kMaxScoreBytes)
    throw Error("unpacks to more than the limit of {} MiB", kMaxScoreBytes >> 20);
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> file(zip_fopen(archive, name.c_str(), 0),
                                                               zip_fclose);
  std::string content(status.size + 1, '\0');  // reading past the end makes libzip verify the checksum
  if (!file || std::cmp_not_equal(zip_fread(file.get(), content.data(), content.size()), status.size) ||
      zip_fread(file.get(), &content.back(), 1) != 0) {
    throw Error("'{}' in the archive is damaged", name);
  }
  content.pop_back();
  return content;
}

}  // namespace

std::string unpack_mxl(std::string_view archive) {
  zip_source_t* source = zip_source_buffer_create(archive.data(), archive.size(), 0, nullptr);
  const std::unique_ptr<zip_t, void (*)(zip_t*)> zip(zip_open_from_source(source, ZIP_RDONLY, nullptr),
                                                     zip_discard);
  if (!zip) {
    zip_source_free(source);
    throw Error("the archive is cut short or damaged");
  }
  pugi::xml_document container;
  container.load_string(read_entry(zip.get(), "META-INF/container.xml").c_str());
  const std::string root =
      container.first_element_by_path("container/rootfiles/rootfile").attribute("full-path").value();
  if (root.ends_with(".mscx"))
    throw Error("is a MuseScore project; in MuseScore choose File > Export > MusicXML");
  return read_entry(zip.get(), root);
}

}  // namespace kobushi
