#include "cli/tool.h"

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "base/error.h"
#include "base/output.h"
#include "base/report.h"
#include "cli/manual.h"
#include "cli/parse.h"

namespace kobushi::cli {
namespace {

struct Requests {
  std::string config;
  std::string generate;
  bool help = false;
  bool version = false;
};

Options shared_options(Arguments& arguments, Requests& requests) {
  return {option("output", arguments.output, "FILE", "where to write; - is standard output").alias('o'),
          option("config", requests.config, "FILE", "read 'option = value' lines; the command line wins"),
          option("generate", requests.generate, "WHAT", "print the man page or a shell's completions")
              .choices({"man", "bash", "zsh", "fish"}),
          flag("help", requests.help, "print this help").alias('h'),
          flag("version", requests.version, "print the version")};
}

void die_without_leftovers(int number) {
  remove_partial_outputs();
  std::signal(number, SIG_DFL);
  std::raise(number);
}

void handle_signals() {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (std::signal(number, die_without_leftovers) == SIG_IGN) std::signal(number, SIG_IGN);
  }
  std::signal(SIGPIPE, die_without_leftovers);
  std::signal(SIGXFSZ, SIG_IGN);  // so that a write past a size limit fails like one to a full disk
}

void check_arguments(const Tool& tool, const Arguments& arguments, const Given& given) {
  for (const Option& entry : tool.options) {
    if (entry.mandatory && !given.contains(entry.name)) throw UsageError("--{} is required", entry.name);
  }
  if (arguments.operands.size() < tool.operands.least) throw UsageError("expected {}", tool.operands.usage);
  if (arguments.operands.size() > tool.operands.most) {
    throw UsageError("unexpected argument '{}'", arguments.operands[tool.operands.most]);
  }
  std::vector<std::string> read = arguments.operands;
  for (const Option& entry : tool.options) {
    if (entry.takes_path() && entry.name != "output" && given.contains(entry.name)) {
      read.push_back(given.at(entry.name));
    }
  }
  for (const std::string& path : read) {
    std::error_code absent;
    if (std::filesystem::is_regular_file(path, absent) &&
        std::filesystem::equivalent(path, arguments.output, absent)) {
      throw UsageError("-o would overwrite the input {}", path);
    }
  }
}

void dispatch(Tool& tool, int argc, char** argv, const std::function<void(const Arguments&)>& work) {
  Arguments arguments;
  Requests requests;
  for (const Option& shared : shared_options(arguments, requests)) {
    if (std::ranges::count(tool.options, shared.name, &Option::name) == 0)
      tool.options.push_back(shared);  // or the tool has its own
  }
  Given given;
  arguments.operands = parse_command_line(tool.options, {argv + 1, argv + argc}, given);
  if (!requests.config.empty()) parse_config_file(tool.options, requests.config, given);

  const auto print = [&](const std::string& text) {
    write_file(arguments.output, text, Output::Content::kText);
  };
  if (requests.help) return print(help_text(tool));
  if (requests.version) return print(std::format("{} (Kobushi) {}\n", tool.name, KOBUSHI_VERSION));
  if (requests.generate == "man") return print(man_page(tool));
  if (!requests.generate.empty()) return print(completions(tool, requests.generate));
  check_arguments(tool, arguments, given);
  work(arguments);
}

}  // namespace

void write_report(const Arguments& arguments, const Json& result, bool as_json,
                  const std::function<std::string(const Json&)>& for_people) {
  write_file(arguments.output, as_json ? dump_json(result, 2) + '\n' : for_people(result),
             Output::Content::kText);
}

int run(Tool tool, int argc, char** argv, const std::function<void(const Arguments&)>& work) {
  set_program_name(tool.name);
  handle_signals();
  try {
    dispatch(tool, argc, argv, work);
    return 0;
  } catch (const Interrupted& stop) {
    return 128 + stop.signal;
  } catch (const UsageError& error) {
    report(std::format("{} (see {} --help)", error.what(), tool.name));
    return 2;
  } catch (const std::bad_alloc&) {
    report("out of memory");
  } catch (const std::exception& error) {
    const std::string_view message = error.what();
    report(message.substr(0, message.find("\nException raised from")));  // LibTorch appends a backtrace
  }
  return 1;
}

}  // namespace kobushi::cli
