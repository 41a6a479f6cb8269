#include "cli/init/agent_command.h"

#include <fmt/format.h>

#include <filesystem>
#include <optional>
#include <string_view>
#include <system_error>
#include <utility>

#include "arms/src/common/external_program.h"
#include "base/environment.h"
#include "base/text.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx::init {

std::vector<std::string> ReadAgentCommand(const std::string& command) {
  std::vector<std::string> words;
  std::optional<std::string> word;
  char quote = 0;
  for (const char next : command + ' ') {
    if (quote == 0 && std::string_view("|&;<>$`\\").find(next) != std::string_view::npos) {
      throw BadInput(
          fmt::format("no shell reads --agent, so '{}' would not work. Put the command in a "
                      "script, and name that",
                      next));
    }
    if (quote == 0 && next == ' ') {
      if (word) words.push_back(*std::exchange(word, std::nullopt));
      continue;
    }
    if (!word) word.emplace();
    if (quote == 0 ? next == '"' || next == '\'' : next == quote) {
      quote = quote == 0 ? next : '\0';
    } else {
      *word += next;
    }
  }
  if (quote != 0) throw BadInput("--agent has a quote that is not closed");
  if (words.empty())
    throw BadInput("--agent is empty; give it a command, as in --agent 'python3 agent.py'");
  const std::string& program = words.front();
  if (arms::ProgramExists(program, ".", Environment("PATH"))) return words;
  if (std::error_code ignored; std::filesystem::is_regular_file(program, ignored)) {
    throw BadInput(fmt::format(
        "--agent takes a command, and '{}' is a file. Say how to run it, as in --agent {}",
        Excerpt(program),
        Excerpt(ShellQuoted((program.ends_with(".py") ? "python3 " : "./") +
                            std::string(Trim(command))))));
  }
  throw BadInput(fmt::format("--agent names '{}', and there is no such program", Excerpt(program)));
}

}  // namespace gtest_ctx::init
