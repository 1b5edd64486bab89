#include "base/keyed_folder.h"

#include "base/error.h"
#include "base/output.h"
#include "base/text.h"

namespace kobushi {

std::string KeyedFolder::claim(const std::string& key, const std::string& extension) {
  if (key.empty() || key.find('/') != std::string::npos || key != printable(key)) {
    throw Error("the key '{}' cannot name a file in {}", printable(key), path_.string());
  }
  if (!keys_.insert(key).second)
    throw Error("the key '{}' comes twice, and would overwrite its own file", key);
  make_folder(path_);
  return path_ / (key + extension);
}

}  // namespace kobushi
