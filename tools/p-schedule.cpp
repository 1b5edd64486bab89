#include "cli/tool.h"
#include "run/schedule.h"

namespace kobushi {
namespace {

struct Settings {
  ScheduleOptions schedule;
  bool json = false;
};

cli::Tool describe_tool(Settings& settings) {
  ScheduleOptions& options = settings.schedule;
  return {
      .name = "p-schedule",
      .summary = "print the mixing weight p(t) of joint training",
      .description =
          "p is the share of the vocoder's loss that is taken on predicted Mel. It is 0 before T_start and K "
          "from T_end on. Between them it is K g(u), with u = (t - T_start) / (T_end - T_start). Linear "
          "growth is g = u. Logistic growth is g = (s(r (u - 1/2)) - s(-r/2)) / (s(r/2) - s(-r/2)), where s "
          "is the sigmoid; but r = 0 is the paper's step, g = 1. The formula is Kobushi's own reading of the "
          "paper's description.",
      .input = "None.",
      .output =
          "A line of epoch, tab and p for each epoch from 0 to N-1; with --json, those values as the list p.",
      .examples =
          {{"Train apart for 150 epochs, then jointly for 50",
            "p-schedule --epochs 200 --start 150 | joint-train --schedule - --corpus corpus --out run"},
           {"Grow in a straight line from epoch 1 to 3",
            "p-schedule --epochs 4 --start 1 --end 3 --shape linear", "0\t0\n1\t0\n2\t0.5\n3\t1"}},
      .options =
          cli::Options{
              cli::option("epochs", options.epochs, "N", "how many epochs").range(1, kMaxEpochs).required()} +
          schedule_options(options) + cli::Options{cli::json_option(settings.json)},
  };
}

void run(const Settings& settings, const cli::Arguments& arguments) {
  const std::vector<double> schedule = make_schedule(settings.schedule.epochs.value_or(0), settings.schedule);
  cli::write_report(arguments, {{"p", schedule}}, settings.json,
                    [&](const Json&) { return schedule_text(schedule); });
}

}  // namespace
}  // namespace kobushi

int main(int argc, char** argv) {
  return kobushi::cli::main(argc, argv, kobushi::describe_tool, kobushi::run);
}
