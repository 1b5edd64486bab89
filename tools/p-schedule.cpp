#include "base/output.h"
#include "cli/tool.h"
#include "run/schedule.h"

namespace kobushi {
namespace {

cli::Tool describe_tool(ScheduleOptions& options) {
  return {
      .name = "p-schedule",
      .summary = "print the mixing weight p(t) of joint training",
      .description =
          "p is the share of the vocoder's loss that is taken on predicted Mel. It is 0 before T_start and K "
          "from T_end on. "
          "Between them it is K g(u), with u = (t - T_start) / (T_end - T_start). Linear growth is g = u. "
          "Logistic growth is "
          "g = (s(r (u - 1/2)) - s(-r/2)) / (s(r/2) - s(-r/2)), where s is the sigmoid; but r = 0 is the "
          "paper's step, g = 1. "
          "The formula is Kobushi's own reading of the paper's description.",
      .input = "None.",
      .output = "A line of epoch, tab and p for each epoch from 0 to N-1.",
      .examples =
          {{"Train apart for 150 epochs, then jointly for 50",
            "p-schedule --epochs 200 --start 150 | joint-train --schedule - --corpus corpus --out run"},
           {"Grow along an S-curve", "p-schedule --epochs 100 --start 25 --end 75 --rate 10"}},
      .options =
          cli::Options{
              cli::option("epochs", options.epochs, "N", "how many epochs").range(1, kMaxEpochs).required()} +
          schedule_options(options),
  };
}

void run(const ScheduleOptions& options, const cli::Arguments& arguments) {
  write_file(arguments.output, schedule_text(make_schedule(options.epochs.value_or(0), options)),
             Output::Content::kText);
}

}  // namespace
}  // namespace kobushi

int main(int argc, char** argv) {
  return kobushi::cli::main(argc, argv, kobushi::describe_tool, kobushi::run);
}
