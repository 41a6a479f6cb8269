#include "cli/commands.h"

namespace gtest_ctx::cli {

std::vector<Command> Commands() {
  return {
      RunCommand(),
      ReportCommand(),
      ScoreCommand(),
      ImportCommand(),
      TraceCommand(),
      ProbeCommand(),
      RunCommand(), JudgeCommand(), ReportCommand(), ScoreCommand(), ImportCommand(),
  };
}

}  // namespace gtest_ctx::cli
