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

std::string offered(const Option& entry) {
  return join(entry.allowed.empty() ? entry.usual : entry.allowed, " ");
}

// Bash breaks words at "=", so the flag may lie further back than the word before.
std::string bash(const Tool& tool) {
  std::vector<std::string> flags;
  std::string cases;
  for (const Option& entry : tool.options) {
    flags.push_back("--" + entry.name);
    if (entry.value_name.empty()) continue;
    const std::string letter = entry.letter == '\0' ? "" : std::format("-{} | ", entry.letter);
    const char* paths = !entry.takes_path() ? "" : entry.value_name == "DIR" ? " paths=-d" : " paths=-f";
    cases += std::format("    {}--{}) words='{}'{} ;;\n", letter, entry.name, offered(entry), paths);
  }
  return std::format(R"(# shellcheck shell=bash
_{0}() {{
  local flag=$3 words paths=
  [[ $flag != = ]] || flag=${{COMP_WORDS[COMP_CWORD - 2]}}
  case $flag in
{1}    *) if [[ $2 == -* ]]; then words='{2}'; else words='{4}'{5}; fi ;;
  esac
  mapfile -t COMPREPLY < <(compgen ${{paths:+"$paths"}} -W "$words" -- "$2")
}}
complete -o filenames -F _{0} {3}
)",
                     replace_all(tool.name, "-", "_"), cases, join(flags, " "), tool.name,
                     join(tool.operands.usual, " "), tool.operands.most > 0 ? " paths=-f" : "");
}

std::string zsh_action(const std::string& words, const std::string& paths) {
  const std::string listed = '(' + replace_all(words, ":", "\\:") + ')';
  if (paths.empty()) return words.empty() ? " " : listed;
  return words.empty() ? paths : std::format("{{compadd {}; {}}}", words, paths);
}

std::string zsh(const Tool& tool) {
  std::string text = std::format("#compdef {}\n_arguments", tool.name);
  for (const Option& entry : tool.options) {
    const char* paths = !entry.takes_path() ? "" : entry.value_name == "DIR" ? "_files -/" : "_files";
    const std::string value =
        entry.value_name.empty() ? ""
                                 : std::format(":{}:{}", entry.value_name, zsh_action(offered(entry), paths));
    text += std::format(" \\\n  '{}--{}{}[{}]{}'", entry.repeats ? "*" : "", entry.name,
                        value.empty() ? "" : "=", hint(entry), value);
    if (entry.letter != '\0') text += std::format(" \\\n  '-{}[{}]{}'", entry.letter, hint(entry), value);
  }
  if (tool.operands.most > 0)
    text += std::format(" \\\n  '*:file:{}'", zsh_action(join(tool.operands.usual, " "), "_files"));
  return text + '\n';
}

std::string fish(const Tool& tool) {
  std::string text;
  if (!tool.operands.usual.empty())
    text = std::format("complete -c {} -a '{}'\n", tool.name, join(tool.operands.usual, " "));
  for (const Option& entry : tool.options) {
    text += std::format("complete -c {} -l {}", tool.name, entry.name);
    if (entry.letter != '\0') text += std::format(" -s {}", entry.letter);
    if (!entry.value_name.empty()) text += entry.takes_path() ? " -r" : " -x";
    if (!offered(entry).empty()) text += std::format(" -a '{}'", offered(entry));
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
