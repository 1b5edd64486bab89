// Corpora that list their songs in tables. A bad line becomes a source with a fault, so that one pass finds
// them all.
#pragma once

#include <filesystem>

#include "prep/sources.h"

namespace kobushi {

// transcriptions.txt, with wavs/ and test.txt beside it.
std::vector<Source> opencpop_sources(const std::filesystem::path& table);

// transcriptions.csv, with wavs/ beside it.
std::vector<Source> diffsinger_sources(const std::filesystem::path& table);

// wav.scp, with any of label, score.scp, segments and utt2spk beside it.
std::vector<Source> espnet_sources(const std::filesystem::path& table);

}  // namespace kobushi
