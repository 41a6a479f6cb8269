// Writes an imported suite.
#ifndef GTEST_CTX_CLI_IMPORTERS_SUITE_TEXT_H_
#define GTEST_CTX_CLI_IMPORTERS_SUITE_TEXT_H_

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include "gtest_ctx/suite.h"

namespace gtest_ctx::importers {

// The YAML for a file at `suite.file`: its name, database, clock and scenarios, scored by
// execution. A server's URL is written as ${DATABASE_URL}, since it may hold a password.
std::string SuiteText(const Suite& suite);

}  // namespace gtest_ctx::importers

#endif  // GTEST_CTX_CLI_IMPORTERS_SUITE_TEXT_H_
