#include "base/paths.h"

#include <algorithm>
#include <filesystem>

#include <dlfcn.h>
#include <link.h>

#include "base/error.h"

namespace kobushi {

namespace fs = std::filesystem;

std::string key_of(const std::string& path) { return path == "-" ? "stdin" : fs::path(path).stem().string(); }

std::string bundled_path(const std::string& name) {
  static const char here = 0;
  Dl_info symbol{};
  link_map* object = nullptr;
  dladdr1(&here, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  const char* path =
      *object->l_name == '\0' ? "/proc/self/exe" : object->l_name;  // a program has no name there
  return fs::canonical(path).parent_path().parent_path() / "share/kobushi" / name;
}

std::vector<std::string> files_below(const std::string& folder) {
  if (!fs::is_directory(folder)) throw Error("{}: is not a folder", folder);
  std::vector<std::string> paths;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink), end;
       entry != end; ++entry) {
    const bool hidden = entry->path().filename().string().starts_with('.');
    if (hidden || entry.depth() >= 8) entry.disable_recursion_pending();
    if (!hidden && !entry->is_directory()) paths.push_back(entry->path());
  }
  std::ranges::sort(paths);
  return paths;
}

}  // namespace kobushi
