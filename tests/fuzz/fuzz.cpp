// libFuzzer's entry for each family of parsers; KOBUSHI_FUZZ names the family. Any exception is a refusal,
// and fine.
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <map>

#include <unistd.h>

#include "base/text.h"
#include "base/yaml.h"
#include "checkpoint/checkpoint.h"
#include "checkpoint/families.h"
#include "convert/convert.h"
#include "convert/summary.h"
#include "corpus/corpus.h"
#include "events/evaluation.h"
#include "events/folds.h"
#include "events/tables.h"
#include "labels/hts.h"
#include "run/schedule.h"
#include "score/fitting.h"
#include "score/match.h"
#include "score/phrases.h"
#include "score/tuning.h"

namespace kobushi {
namespace {

void attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception&) {
    return;
  }
}

std::string as_file(std::string_view bytes) {
  static const std::string folder =
      std::filesystem::temp_directory_path() / std::format("kobushi-fuzz-{}", getpid());
  make_folder(folder);
  write_file(folder + "/corpus.kbc", bytes, Output::Content::kBinary);
  return folder + "/corpus.kbc";
}

void streams(std::string_view bytes) {
  const std::string path = as_file(bytes);
  attempt([&] { export_stream(path, "tsv", {}, "/dev/null"); });
  attempt([&] {
    import_stream({path}, {.track = bytes.starts_with('\x93') ? "f0" : ""}, Recipe(), "/dev/null");
  });
  attempt([&] { summary_text(summarise(Input(path))); });
}

void models(std::string_view bytes) {
  const std::string path = as_file(bytes);
  attempt([&] { summary_text(summarise(Input(path))); });
  attempt([&] { return Corpus(std::filesystem::path(path).parent_path()); });
}

// A config, then a zero byte, then the checkpoint; or the checkpoint alone.
void checkpoints(std::string_view bytes) {
  attempt([&] { parse_checkpoint(bytes, [](const std::string&) { return true; }); });
  if (const size_t gap = bytes.find('\0'); gap != std::string_view::npos) {
    attempt([&] { translate_vocoder(bytes.substr(gap + 1), parse_yaml(std::string(bytes.substr(0, gap)))); });
  }
}

void scores(std::string_view bytes) {
  attempt([&] {
    const Score score = parse_score(bytes);
    std::vector<float> f0(200, 220);
    follow_curves(score.curves, Recipe(), 0, f0);
    std::vector<Phone> phones =
        phones_of(score, Pronouncer({.syllable = score.has_lyrics() ? "" : "ra"})(score));
    fit_to_inventory(phones, split("pau a i N k r"), false);
    fit_to_notes(phones, std::vector(phones.size(), 0.1));
    split_phrases(phones, 80, std::llround(80 * score.length) + 1);
  });
}

void labels(std::string_view bytes) {
  attempt([&] {
    const std::vector<Recording> recordings = read_events({as_file(bytes)});
    evaluation_text(evaluate_events(recordings, recordings, {}));
  });
  const Score score{.notes = {{0, 1, 60, "ka"}, {1, 2, 62, ""}, {2, 3, 64, "ri"}}, .length = 3};
  attempt(
      [&] { match_labels(phones_of(score, Pronouncer()(score)), parse_phoneme_labels(decode_text(bytes))); });
  attempt([&] { parse_schedule(bytes); });
  attempt([&] { parse_folds(bytes); });
}

}  // namespace
}  // namespace kobushi

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace kobushi;
  static const auto family = std::map<std::string, void (*)(std::string_view)>{
      {"streams", streams},
      {"models", models},
      {"checkpoints", checkpoints},
      {"scores", scores},
      {"labels", labels}}.at(std::getenv("KOBUSHI_FUZZ"));
  family({reinterpret_cast<const char*>(data), size});
  return 0;
}
