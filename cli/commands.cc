#include "cli/commands.h"

namespace gtest_ctx::cli {

std::vector<Command> Commands() {
  // clang-format off
  return {
      InitCommand(), DoctorCommand(), RunCommand(),
      ReportCommand(),
      TraceCommand(),
      JudgeCommand(),
      ProbeCommand(),
      ScoreCommand(),
      ImportCommand(),
      RunCommand(), ReportCommand(), ScoreCommand(), ImportCommand(), TraceCommand(), McpCommand(),
  };
  // clang-format on
}

}  // namespace gtest_ctx::cli
