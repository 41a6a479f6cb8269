#include "cli/commands.h"

namespace gtest_ctx::cli {

std::vector<Command> Commands() {
  return {
      RunCommand(),
  };
}

}  // namespace gtest_ctx::cli
