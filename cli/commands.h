// The subcommands of gtest-ctx. Each has a file in commands/.
#ifndef GTEST_CTX_CLI_COMMANDS_H_
#define GTEST_CTX_CLI_COMMANDS_H_

#include <vector>

#include "cli/command.h"

namespace gtest_ctx::cli {

// In the order that --help lists them.
std::vector<Command> Commands();

Command ImportCommand();
Command InitCommand();
Command DoctorCommand();
Command McpCommand();
Command RunCommand();
Command JudgeCommand();
Command ReportCommand();
Command ScoreCommand();
Command LabelCommand();
Command CalibrateCommand();
Command TraceCommand();
Command AskCommand();
Command ServeCommand();
Command ProbeCommand();
Command ChallengeCommand();

}  // namespace gtest_ctx::cli

#endif  // GTEST_CTX_CLI_COMMANDS_H_
