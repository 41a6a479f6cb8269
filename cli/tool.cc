// gtest-ctx: parses the command line and runs one command.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <string>
#include <vector>

#include "base/text.h"
#include "cli/bundled_suites.h"
#include "cli/commands.h"
#include "gtest_ctx/error.h"
#include "plugin/listener.h"

namespace gtest_ctx::cli {
namespace {

void Declare(const Parameter& parameter, CLI::App& parser, Arguments& arguments) {
  using Kind = Parameter::Kind;
  const auto keep = [&arguments, name = parameter.name](const CLI::results_t& values) {
    arguments.values[name] = values;
    return true;
  };
  if (parameter.kind == Kind::kFlag) {
    parser.add_flag_callback(
        parameter.name, [keep] { keep({"true"}); }, parameter.help);
    return;
  }
  CLI::Option* option = parser.add_option(parameter.name, CLI::callback_t(keep), parameter.help);
  option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  option->required(parameter.kind == Kind::kPositional || parameter.kind == Kind::kPositionals);
  if (parameter.kind == Kind::kPositionals) option->expected(1, -1)->allow_extra_args();
  if (parameter.kind == Kind::kOption) option->type_name(parameter.value_name);
}

void Declare(const Command& command, CLI::App& tool, Arguments& arguments) {
  CLI::App& parser = *tool.add_subcommand(command.name, command.summary);
  for (const Parameter& parameter : command.parameters) Declare(parameter, parser, arguments);
  parser.footer(fmt::format("{}Example:\n  {}",
                            command.takes_gtest_flags
                                ? "Each option is also a variable, such as GTEST_CTX_MODEL. "
                                  "GoogleTest's own flags, such\n"
                                  "as --gtest_filter=, and its shard variables work too.\n\n"
                                : "",
                            command.example));
}

const Command& FindCommand(const std::vector<Command>& commands, const std::string& name) {
  std::vector<std::string> names;
  for (const Command& command : commands) {
    if (command.name == name) return command;
    names.push_back(command.name);
  }
  throw BadInput(fmt::format("there is no command '{}'{}; --help lists them", Excerpt(name),
                             DidYouMean(name, names)));
}

// CLI11 takes the words last first, and would give "--baseline=" the next word as its value.
std::vector<std::string> ForParser(const std::vector<std::string>& words) {
  std::vector<std::string> reversed;
  for (const std::string& word : words) {
    const bool is_emptied = word.starts_with("--") && word.find('=') == word.size() - 1;
    reversed.push_back(word.substr(0, word.size() - (is_emptied ? 1 : 0)));
    if (is_emptied) reversed.emplace_back();
  }
  std::ranges::reverse(reversed);
  return reversed;
}

int RunTool(std::vector<std::string> words) {
  const std::vector<Command> commands = Commands();
  Arguments arguments;
  CLI::App tool("Tests LLM agents that read a database: accuracy, scope and tokens.", "gtest-ctx");
  tool.set_version_flag("--version", "gtest-ctx " GTEST_CTX_VERSION);
  tool.require_subcommand(1);
  tool.footer(
      "Exit codes: 0 passed, 1 a check failed or regressed, 2 bad input, 3 could not measure.\n"
      "'gtest-ctx COMMAND --help' gives a command's options and an example.");
  for (const Command& command : commands) Declare(command, tool, arguments);

  if (words.empty()) {
    fmt::print(stderr, "{}", tool.help());
    return kExitBadInput;
  }
  if (!words.front().starts_with('-') && FindCommand(commands, words.front()).takes_gtest_flags) {
    std::erase_if(words, [&](const std::string& word) {
      if (!word.starts_with("--gtest_")) return false;
      arguments.values[std::string(kGoogleTestFlags)].push_back(word);
      return true;
    });
  }
  try {
    tool.parse(ForParser(words));
  } catch (const CLI::ParseError& error) {
    if (tool.exit(error) == 0) return kExitPassed;
    const auto command = std::ranges::find(commands, words.front(), &Command::name);
    if (command != commands.end() && command->after_bad_usage) command->after_bad_usage(arguments);
    return kExitBadInput;
  }
  if (arguments.Has("SUITE")) arguments.values["SUITE"] = {SuiteFile(arguments.Get("SUITE"))};
  return FindCommand(commands, tool.get_subcommands().front()->get_name()).run(arguments);
}

}  // namespace
}  // namespace gtest_ctx::cli

int main(int argc, char** argv) {
  try {
    return gtest_ctx::cli::RunTool({argv + 1, argv + argc});
  } catch (const std::exception&) {
    return gtest_ctx::plugin::ReportException();
  }
}
