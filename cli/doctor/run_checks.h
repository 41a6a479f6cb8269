// Checks all that a run needs, and goes on past a failure where it can.
#ifndef GTEST_CTX_CLI_DOCTOR_RUN_CHECKS_H_
#define GTEST_CTX_CLI_DOCTOR_RUN_CHECKS_H_

#include <filesystem>

#include "gtest_ctx/error.h"
#include "session/settings.h"

namespace gtest_ctx::doctor {

// Prints a line for each check.
ExitCode RunChecks(const std::filesystem::path& file, const Settings& settings, bool call_model);

}  // namespace gtest_ctx::doctor

#endif  // GTEST_CTX_CLI_DOCTOR_RUN_CHECKS_H_
