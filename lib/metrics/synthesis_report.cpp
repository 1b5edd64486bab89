#include "metrics/synthesis_report.h"

#include <array>
#include <filesystem>
#include <map>

#include "audio/reader.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/paths.h"
#include "base/progress.h"
#include "base/report.h"

namespace kobushi {
namespace {

namespace fs = std::filesystem;

constexpr double kToleratedSeconds = 0.5;
std::map<std::string, std::string> audio_by_key(const std::string& path) {
  if (!fs::is_directory(path)) return {{key_of(path), path}};
  std::map<std::string, std::string> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(path)) {
    if (!has_audio_extension(entry.path()) || entry.path().filename().string().starts_with('.')) continue;
    if (const auto [other, added] = files.emplace(key_of(entry.path()), entry.path()); !added) {
      throw Error("{} and {} have the same stem", other->second, entry.path().string());
    }
  }
  if (files.empty()) throw Error("{}: holds no audio files", path);
  return files;
}

Json score_pair(const std::string& key, const std::string& reference, const std::string& output,
                Alignment alignment, Progress& progress) {
  const SingingFrames wanted = singing_frames(read_audio(reference, kMetricRate));
  progress.advance(1);
  const SingingFrames got = singing_frames(read_audio(output, kMetricRate));
  progress.advance(1);
  const double difference =
      static_cast<double>(std::abs(std::ssize(wanted.f0) - std::ssize(got.f0))) / Recipe().frame_rate();
  if (alignment == Alignment::kStep && difference > kToleratedSeconds) {
    report(std::format("{}: the lengths differ by {:.1f} s, and in step only the shorter is scored", key,
                       difference));
  }
  const SynthesisScores scores = score_synthesis(wanted, got, alignment);
  Json row = {{"key", key}};
  for (const auto& [name, field] : kSynthesisFigures)
    row[name] = scores.*field ? Json(*(scores.*field)) : Json();
  return row;
}

}  // namespace

Json evaluate_synthesis(const std::string& reference, const std::string& output, Alignment alignment,
                        int threads) {
  const std::map<std::string, std::string> outputs = audio_by_key(output);
  std::map<std::string, std::string> references = audio_by_key(reference);
  if (!fs::is_directory(reference) && !fs::is_directory(output)) references = {{key_of(output), reference}};
  for (const auto& [key, path] : outputs) {
    if (!references.contains(key)) throw Error("{}: {} has no recording of this name", path, reference);
  }
  Json result = {{"alignment", alignment == Alignment::kDtw ? "dtw" : "step"},
                 {"files", Json::array()},
                 {"not_synthesized", Json::array()}};
  Progress progress(2 * static_cast<double>(outputs.size()));
  OrderedPool<Json> pool(threads, [&](Json row) { result["files"].push_back(std::move(row)); });
  for (const auto& entry : references) {
    if (outputs.contains(entry.first)) {
      pool.submit([&] {
        return score_pair(entry.first, entry.second, outputs.at(entry.first), alignment, progress);
      });
    } else {
      result["not_synthesized"].push_back(entry.first);
    }
  }
  pool.finish();
  for (const auto& [name, field] : kSynthesisFigures) {
    double sum = 0;
    int count = 0;
    for (const Json& row : result["files"]) {
      if (row[name].is_null()) continue;
      sum += row[name].get<double>();
      ++count;
    }
    result[name] = count > 0 ? Json(sum / count) : Json();
  }
  return result;
}

}  // namespace kobushi
