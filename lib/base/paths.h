#pragma once

#include <string>
#include <vector>

namespace kobushi {

// The key of the utterance that comes from `path`: its stem, or "stdin".
std::string key_of(const std::string& path);

// A file that is installed with the tools, in ../share/kobushi seen from the program or library.
std::string bundled_path(const std::string& name);

// The files in a folder and in those below it, sorted, without hidden ones.
std::vector<std::string> files_below(const std::string& folder);

}  // namespace kobushi
