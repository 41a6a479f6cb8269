#include "cli/commands.h"

namespace gtest_ctx::cli {

std::vector<Command> Commands() {
  return {InitCommand(),  DoctorCommand(),    RunCommand(),   ReportCommand(), TraceCommand(),
          LabelCommand(), CalibrateCommand(), AskCommand(),   ServeCommand(),  ChallengeCommand(),
          JudgeCommand(), ProbeCommand(),     ScoreCommand(), ImportCommand(), McpCommand()};
}

}  // namespace gtest_ctx::cli
