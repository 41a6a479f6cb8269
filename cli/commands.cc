#include "cli/commands.h"

namespace gtest_ctx::cli {

std::vector<Command> Commands() {
  return {
      RunCommand(),
      ReportCommand(),
  };
}

}  // namespace gtest_ctx::cli
