// Tells apart the runs that several folders hold.
#ifndef GTEST_CTX_STORE_RUNS_H_
#define GTEST_CTX_STORE_RUNS_H_

#include <filesystem>
#include <vector>

#include "store/plan.h"

namespace gtest_ctx::store {

// Throws BadInput for a folder that holds no run.
Plan ReadFolderPlan(const std::filesystem::path& folder);

// Whether there are several folders, each an unsharded run with a configuration of its own.
bool AreDifferentRuns(const std::vector<std::filesystem::path>& folders);

// The folders of each run: shards join the first run that matches and still lacks them. Throws
// BadInput for a folder that is named twice.
std::vector<std::vector<std::filesystem::path>> GroupIntoRuns(
    const std::vector<std::filesystem::path>& folders);

}  // namespace gtest_ctx::store

#endif  // GTEST_CTX_STORE_RUNS_H_
