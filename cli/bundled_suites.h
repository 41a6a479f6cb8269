// The suites that come with the tool, which any command takes by name.
#ifndef GTEST_CTX_CLI_BUNDLED_SUITES_H_
#define GTEST_CTX_CLI_BUNDLED_SUITES_H_

#include <string>

namespace gtest_ctx::cli {

// The file that a SUITE argument means: itself, unless it is a bare word such as "bank" and nothing
// in the working directory has that name. Throws BadInput when no bundled suite has it either.
std::string SuiteFile(const std::string& argument);

}  // namespace gtest_ctx::cli

#endif  // GTEST_CTX_CLI_BUNDLED_SUITES_H_
