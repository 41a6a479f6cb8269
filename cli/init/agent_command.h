#ifndef GTEST_CTX_CLI_INIT_AGENT_COMMAND_H_
#define GTEST_CTX_CLI_INIT_AGENT_COMMAND_H_

#include <string>
#include <vector>

namespace gtest_ctx::init {

// The words of --agent, which may be quoted as for a shell. Throws BadInput for what only a shell
// could run, and for a program that is not there.
std::vector<std::string> ReadAgentCommand(const std::string& command);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_AGENT_COMMAND_H_
