#include "cli/commands.h"

namespace gtest_ctx::cli {

std::vector<Command> Commands() {
  // clang-format off
  return {
      InitCommand(), DoctorCommand(), RunCommand(),
      ReportCommand(),
      TraceCommand(),
      LabelCommand(),
      CalibrateCommand(),
      AskCommand(),
      ServeCommand(),
      ChallengeCommand(),
      JudgeCommand(),
      ProbeCommand(),
      ScoreCommand(),
      ImportCommand(),
      McpCommand(),
  };
  // clang-format on
}

}  // namespace gtest_ctx::cli
