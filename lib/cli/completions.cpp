#include "base/text.h"
#include "cli/manual.h"

namespace kobushi::cli {
namespace {

// The first clause of an option's help, without the characters that shells treat specially.
std::string hint(const Option& entry) {
  std::string text = entry.help.substr(0, entry.help.find_first_of(";:"));
  std::erase_if(text, [](char c) { return std::string_view("'[]\\").find(c) != std::string_view::npos; });
  return text;
}

std::string bash(const Tool& tool) {
  std::vector<std::string> flags;
  std::string cases;
  for (const Option& entry : tool.options) {
    flags.push_back("--" + entry.name);
    if (entry.value_name.empty() || entry.takes_path()) continue;
    cases += std::format("    --{}) words='{}' ;;\n", entry.name, join(entry.allowed, " "));
  }
  return std::format(R"(# shellcheck shell=bash
_{0}() {{
  local words
  case $3 in
{1}    *)
      [[ $2 == -* ]] || {{ compopt -o default; return; }}
      words='{2}'
      ;;
  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -F _{0} {3}
)",
                     replace_all(tool.name, "-", "_"), cases, join(flags, " "), tool.name);
}

std::string zsh(const Tool& tool) {
  std::string text = std::format("#compdef {}\n_arguments", tool.name);
  for (const Option& entry : tool.options) {
    std::string action = entry.allowed.empty() ? " " : std::format("({})", join(entry.allowed, " "));
    if (entry.takes_path()) action = entry.value_name == "DIR" ? "_files -/" : "_files";
    const std::string value = entry.value_name.empty() ? "" : std::format(":{}:{}", entry.value_name, action);
    text += std::format(" \\\n  '{}--{}[{}]{}'", entry.repeats ? "*" : "", entry.name, hint(entry), value);
    if (entry.letter != '\0') text += std::format(" \\\n  '-{}[{}]{}'", entry.letter, hint(entry), value);
  }
  return text + (tool.operands.most > 0 ? " \\\n  '*:file:_files'\n" : "\n");
}

std::string fish(const Tool& tool) {
  std::string text;
  for (const Option& entry : tool.options) {
    text += std::format("complete -c {} -l {}", tool.name, entry.name);
    if (entry.letter != '\0') text += std::format(" -s {}", entry.letter);
    if (!entry.value_name.empty()) text += entry.takes_path() ? " -r" : " -x";
    if (!entry.allowed.empty()) text += std::format(" -a '{}'", join(entry.allowed, " "));
    text += std::format(" -d '{}'\n", hint(entry));
  }
  return text;
}

}  // namespace

std::string completions(const Tool& tool, const std::string& shell) {
  if (shell == "bash") return bash(tool);
  return shell == "zsh" ? zsh(tool) : fish(tool);
}

}  // namespace kobushi::cli
