#include "metrics/synthesis_report.h"

#include <array>
#include <filesystem>
#include <map>

#include "audio/reader.h"
#include "base/error.h"
#include "base/parallel.h"
#include "base/report.h"
#include "base/table.h"

namespace kobushi {
namespace {

namespace fs = std::filesystem;

constexpr double kToleratedSeconds = 0.5;
constexpr std::array kFigures = {std::pair("mcd_db", &SynthesisScores::mcd_db),
                                 std::pair("log_f0_rmse", &SynthesisScores::log_f0_rmse),
                                 std::pair("semitone_accuracy", &SynthesisScores::semitone_accuracy),
                                 std::pair("voicing_error", &SynthesisScores::voicing_error),
                                 std::pair("variance_ratio", &SynthesisScores::variance_ratio)};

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
                Alignment alignment) {
  const SingingFrames wanted = singing_frames(read_audio(reference, kMetricRate));
  const SingingFrames got = singing_frames(read_audio(output, kMetricRate));
  const double difference =
      static_cast<double>(std::abs(std::ssize(wanted.f0) - std::ssize(got.f0))) / Recipe().frame_rate();
  if (alignment == Alignment::kStep && difference > kToleratedSeconds) {
    report(std::format("{}: the lengths differ by {:.1f} s, and in step only the shorter is scored", key,
                       difference));
  }
  const SynthesisScores scores = score_synthesis(wanted, got, alignment);
  Json row = {{"key", key}};
  for (const auto& [name, field] : kFigures) row[name] = scores.*field ? Json(*(scores.*field)) : Json();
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
  Progress progress("scoring", std::ssize(outputs));
  OrderedPool<Json> pool(threads, [&](Json row) {
    result["files"].push_back(std::move(row));
    progress.update(std::ssize(result["files"]));
  });
  for (const auto& entry : references) {
    if (outputs.contains(entry.first)) {
      pool.submit([&] { return score_pair(entry.first, entry.second, outputs.at(entry.first), alignment); });
    } else {
      result["not_synthesized"].push_back(entry.first);
    }
  }
  pool.finish();
  for (const auto& [name, field] : kFigures) {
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

std::string synthesis_table(const Json& result) {
  std::vector<std::vector<std::string>> rows = {
      {"file", "MCD dB", "log-F0 RMSE", "semitone accuracy", "voicing error", "variance ratio"}};
  const auto add = [&](const std::string& label, const Json& figures) {
    rows.push_back({label});
    for (const auto& [name, field] : kFigures)
      rows.back().push_back(figures[name].is_null() ? "-"
                                                    : std::format("{:.3f}", figures[name].get<double>()));
  };
  for (const Json& row : result["files"]) add(row["key"], row);
  add("overall", result);
  const size_t missing = result["not_synthesized"].size();
  return align_columns(rows) +
         (missing == 0 ? "" : std::format("{} recordings have no output, and are not scored\n", missing));
}

}  // namespace kobushi
