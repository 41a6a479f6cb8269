// What `init` tells the user once the files are written.
#ifndef GTEST_CTX_CLI_INIT_SUMMARY_H_
#define GTEST_CTX_CLI_INIT_SUMMARY_H_

#include <filesystem>

#include "cli/init/draft.h"

namespace gtest_ctx::init {

// Prints what was found, what to review, and the commands to run next on the file `suite`.
void PrintSummary(const Draft& draft, const std::filesystem::path& suite);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_SUMMARY_H_
