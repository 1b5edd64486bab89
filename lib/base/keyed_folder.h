#pragma once

#include <filesystem>
#include <set>
#include <string>

namespace kobushi {

// A folder that gets a file for each utterance.
class KeyedFolder {
 public:
  explicit KeyedFolder(const std::string& path) : path_(path) {}

  // The path for `key`, in a folder that now exists. Throws for a key that came before, or that is no plain
  // file name.
  std::string claim(const std::string& key, const std::string& extension);

 private:
  std::filesystem::path path_;
  std::set<std::string> keys_;
};

}  // namespace kobushi
