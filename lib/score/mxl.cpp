#include <algorithm>

#include <pugixml.hpp>

#include "base/error.h"
#include "base/zip.h"
#include "score/musicxml.h"

namespace kobushi {

std::string unpack_mxl(std::string_view archive) {
  ZipArchive zip(archive, kMaxScoreBytes);
  if (std::ranges::any_of(zip.names(), [](const std::string& name) { return name.ends_with(".mscx"); }))
    throw Error("{}", kMuseScoreAdvice);
  pugi::xml_document container;
  container.load_string(zip.read("META-INF/container.xml").c_str());
  return zip.read(
      container.first_element_by_path("container/rootfiles/rootfile").attribute("full-path").value());
}

}  // namespace kobushi
