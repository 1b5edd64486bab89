#include "train/loop.h"

#include <csignal>
#include <filesystem>
#include <optional>
#include <set>

#include "base/bytes.h"
#include "base/error.h"
#include "base/output.h"
#include "base/parallel.h"
#include "base/progress.h"
#include "base/report.h"
#include "base/text.h"
#include "nn/device.h"
#include "run/folder.h"
#include "run/log.h"
#include "train/waiting.h"

namespace kobushi {
namespace {

constexpr int64_t kLogSteps = 10;

volatile std::sig_atomic_t stop_signal = 0;

struct Position {
  int64_t step = 0;
  double best_score = 0;
  int64_t best_epoch = -1;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Position, step, best_score, best_epoch)

// Those whose loss is not finite, or all of the step's if none stands out.
std::vector<std::string> utterances_at_fault(const StepResult& result) {
  Tensor broken = torch::zeros({std::ssize(result.utterances)}, torch::kBool);
  for (const auto& [name, loss] : result.losses) {
    if (loss.dim() == 1) broken |= ~loss.isfinite().cpu();
  }
  const bool whole_batch = !broken.any().item<bool>();
  std::set<std::string> keys;
  for (int64_t i = 0; i < broken.size(0); ++i) {
    if (whole_batch || broken[i].item<bool>()) keys.insert(result.utterances[i]);
  }
  return {keys.begin(), keys.end()};
}

std::string epoch_line(int64_t epoch, const std::map<std::string, double>& figures, bool best,
                       std::chrono::seconds time_left, bool as_json) {
  if (as_json) {
    Json line = figures;
    line.update({{"epoch", epoch}, {"best", best}, {"seconds_left", time_left.count()}});
    return dump_json(line) + '\n';
  }
  std::string line = std::format("epoch {}", epoch);
  for (const auto& [name, value] : figures) line += std::format("  {} {:.4f}", name, value);
  return std::format("{}{}  {} left\n", line, best ? " (best)" : "", clock_text(time_left));
}

class Run {
 public:
  Run(Task& task, const Team& team, const LoopOptions& options, const Json& settings,
      const std::string& report_path)
      : task_(task), team_(team), options_(options) {
    if (team.leads()) {
      report_.emplace(report_path, Output::Content::kText);
      if (!options.fork.empty() && !std::filesystem::exists(RunFolder::checkpoint_in(options.out)))
        fork(settings);
      folder_.emplace(options.out, settings);
      log_.emplace(options.out, restore());
    }
    std::vector<Tensor> tensors;
    for (const auto& [name, tensor] : all_tensors()) tensors.push_back(tensor);
    team.follow_leader(tensors);
    share_position();
  }

  int train() {
    const int64_t total = total_steps();
    std::optional<Progress> progress;
    if (team_.leads()) progress.emplace(total, at_.step);
    if (team_.leads() && !std::filesystem::exists(folder_->checkpoint())) save_checkpoint();
    int signal = 0;
    WaitingPolicy waiting;
    while (at_.step < total && !out_of_patience() && signal == 0) {
      waiting.update();
      signal = take_step();
      if (progress) progress->advance(1, std::format("step {} of {}", at_.step, total));
      const bool epoch_ends = at_.step % options_.epoch_steps == 0;
      if (epoch_ends) require_same_weights();
      if (epoch_ends && progress) end_epoch(progress->time_left());
      if (epoch_ends) share_position();
      if (!progress) continue;
      const bool due = options_.checkpoint_steps > 0 && at_.step % options_.checkpoint_steps == 0;
      if (epoch_ends || due || signal != 0) save_checkpoint();
    }
    if (team_.leads()) {
      report_->commit();
      report(signal != 0
                 ? std::format("stopped after step {}; the same command resumes", at_.step)
                 : std::format("the best model, from epoch {}, is {}", at_.best_epoch, folder_->best()));
    }
    return signal;
  }

 private:
  int64_t total_steps() const {
    return int64_t{std::min(options_.epochs, options_.until.value_or(options_.epochs))} *
           options_.epoch_steps;
  }

  NamedTensors all_tensors() const {
    NamedTensors tensors = task_.model();
    tensors.merge(task_.training_state());
    return tensors;
  }

  Json description() const {
    Json described = task_.description();
    described["steps"] = at_.step;
    return described;
  }

  // Takes another run's weights, optimisers and step. The best model and the logs start anew.
  void fork(const Json& settings) {
    const ModelFile file{Input(RunFolder::checkpoint_in(options_.fork))};
    at_place(options_.fork, [&] {
      at_.step = file.description().at("position").at("step");
      RunFolder::require_same_past(options_.fork, settings,
                                   (at_.step + options_.epoch_steps - 1) / options_.epoch_steps);
      if (at_.step >= total_steps())
        throw Error("has already taken all {} steps; stop it earlier with --until", total_steps());
      load_tensors(file.tensors(), "", all_tensors());
    });
  }

  // Returns how long the logs were at the checkpoint.
  Json restore() {
    if (!std::filesystem::exists(folder_->checkpoint())) return Json::object();
    const ModelFile file{Input(folder_->checkpoint())};
    return at_place(file.name(), [&] {
      load_tensors(file.tensors(), "", all_tensors());
      at_ = file.description().at("position");
      report(std::format("resuming after step {}", at_.step));
      return file.description().at("logs");
    });
  }

  void share_position() {
    const std::vector<double> shared =
        team_.leaders({static_cast<double>(at_.step), at_.best_score, static_cast<double>(at_.best_epoch)});
    at_ = {.step = std::llround(shared[0]), .best_score = shared[1], .best_epoch = std::llround(shared[2])};
  }

  // Members drift apart only if their machines round differently, and would then train different models
  // unnoticed.
  void require_same_weights() {
    if (team_.size() == 1) return;
    uint64_t hash = 0;
    for (const auto& [name, tensor] : task_.model())
      hash = 31 * hash + std::hash<std::string_view>()(bytes_of(floats_of(tensor)));
    const auto mine = static_cast<double>(hash >> 12);
    members_in_step_ = team_.sum({team_.leaders({mine})[0] == mine ? 1.0 : 0.0})[0];
    if (members_in_step_ != team_.size())
      throw Error("the processes' weights have drifted apart; use machines of one kind");
  }

  void save_checkpoint() {
    for (const auto& [name, tensor] : all_tensors()) {
      if (std::isfinite(tensor.sum().item<double>())) continue;
      throw Error("step {}: {} is not finite on {}; the last good checkpoint is kept in {}", at_.step, name,
                  join(utterances_at_fault(last_), ", "), options_.out);
    }
    Json described = description();
    described.update({{"position", at_}, {"logs", log_->sizes()}});
    save_tensors(folder_->checkpoint(), described, all_tensors());
  }

  bool out_of_patience() const {
    return options_.patience > 0 && at_.best_epoch >= 0 &&
           at_.step / options_.epoch_steps - 1 - at_.best_epoch >= options_.patience;
  }

  std::function<StepResult()> prepare_step() {
    Random random(options_.seed, at_.step);
    const int64_t seed = random.below(1LL << 60) + team_.rank();
    return [seed, step = task_.prepare(at_.step, random)] {
      torch::manual_seed(seed);
      return step();
    };
  }

  // Returns the signal that any member of the team has had, or 0.
  int take_step() {
    last_ = (next_step_ ? next_step_ : prepare_step())();
    if (++at_.step < total_steps()) next_step_ = prepare_step();

    std::vector<Tensor> means;
    for (const auto& [name, loss] : last_.losses) means.push_back(loss.to(torch::kFloat).mean());
    const std::vector<float> mine = floats_of(torch::stack(means));
    std::vector<double> values(mine.begin(), mine.end());
    values.insert(values.end(), {stop_signal == SIGINT ? 1.0 : 0.0, stop_signal == SIGTERM ? 1.0 : 0.0});
    values = team_.sum(values);

    std::map<std::string, double> figures;
    for (const auto& [name, loss] : last_.losses) {
      const double value = values[figures.size()] / team_.size();
      if (!std::isfinite(value)) {
        throw Error("step {}: the {} loss is not finite on {}; the last good checkpoint is kept in {}",
                    at_.step, name, join(utterances_at_fault(last_), ", "), options_.out);
      }
      figures[name] = value;
    }
    if (log_ && (at_.step % kLogSteps == 0 || at_.step == 1)) log_->add("train", at_.step, figures);
    return values.back() > 0 ? SIGTERM : values[figures.size()] > 0 ? SIGINT : 0;
  }

  void end_epoch(std::chrono::seconds time_left) {
    const int64_t epoch = at_.step / options_.epoch_steps - 1;
    Validation validation = task_.validate();
    if (!std::isfinite(validation.score)) {
      throw Error("epoch {}: the validation is not finite; the last good checkpoint is kept in {}", epoch,
                  options_.out);
    }
    validation.figures["score"] = validation.score;
    if (team_.size() > 1) validation.figures["ranks_in_step"] = members_in_step_;
    log_->add("validation", at_.step, validation.figures);
    const bool best = at_.best_epoch < 0 || validation.score < at_.best_score;
    if (best) {
      std::tie(at_.best_score, at_.best_epoch) = std::tie(validation.score, epoch);
      save_tensors(folder_->best(), description(), task_.model(), options_.half);
    }
    for (const auto& [name, samples] : validation.audio)
      log_->add_audio(name, at_.step, samples, validation.rate);
    save_tensors(folder_->last(), description(), task_.model(), options_.half);

    report_->write(epoch_line(epoch, validation.figures, best, time_left, options_.json));
    report_->flush();
  }

  Task& task_;
  const Team& team_;
  const LoopOptions& options_;
  Position at_;
  std::function<StepResult()> next_step_;
  StepResult last_;
  double members_in_step_ = 1;
  // Only the leader has these.
  std::optional<Output> report_;
  std::optional<RunFolder> folder_;
  std::optional<RunLog> log_;
};

}  // namespace

void prepare_to_train(const LoopOptions& options, const Team& team) {
  if (options.batch % team.size() != 0) {
    throw UsageError("--batch {} cannot be divided among {} processes", options.batch, team.size());
  }
  const int fair_share =
      std::max(1, static_cast<int>(std::thread::hardware_concurrency()) / team.local_size());
  torch::set_num_threads(options.threads > 0 ? options.threads : std::min(thread_count(0), fair_share));
  torch::manual_seed(options.seed);
  keep_freed_memory();
}

bool trains_in_bf16(const LoopOptions& options, const Team& team) {
  return options.precision == "bf16" || (options.precision == "auto" && team.device().is_cuda());
}

int train(Task& task, const Team& team, const LoopOptions& options, Json settings,
          const std::string& report_path) {
  settings.update({{"epochs", options.epochs},
                   {"epoch-steps", options.epoch_steps},
                   {"batch", options.batch},
                   {"seed", options.seed}});
  for (const int number : {SIGINT, SIGTERM})
    std::signal(number, [](int received) { stop_signal = received; });
  return Run(task, team, options, settings, report_path).train();
}

}  // namespace kobushi
