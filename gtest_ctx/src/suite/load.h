#ifndef GTEST_CTX_SUITE_LOAD_H_
#define GTEST_CTX_SUITE_LOAD_H_

#include <filesystem>
#include <functional>
#include <vector>

#include "gtest_ctx/suite.h"

namespace gtest_ctx {

// Calls `check` before any mistake is thrown, so that those it notes in the options of arms and of
// the model are listed with the rest. Where the file has a mistake, `check` sees a default value.
Suite LoadSuite(const std::filesystem::path& file, const std::function<void(const Suite&)>& check);

// The setup files that only the suite's scenarios name, which a suite that extends it does not get.
// Reads the suite's file again.
std::vector<std::filesystem::path> PlantedByScenarios(const Suite& loaded);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_SUITE_LOAD_H_
