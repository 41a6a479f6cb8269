// Runs that somebody paid for, kept in FOLDER/earlier/N when a new run takes their folder.
//
// REQUIRES: the caller holds the folder's lock. Each function throws LastingOutage when a file
// cannot be moved.
#ifndef GTEST_CTX_STORE_EARLIER_RUNS_H_
#define GTEST_CTX_STORE_EARLIER_RUNS_H_

#include <filesystem>

#include "store/plan.h"

namespace gtest_ctx::store {

// Moves the folder's run, whose plan is `plan`, if it has a live model's replies. Returns where to,
// or an empty path.
std::filesystem::path SetAsideIfPaidFor(const std::filesystem::path& folder, const Plan& plan);

// Undoes the last move, if the run that took over got no reply, and the one that it displaced is
// unfinished and can be resumed as `wanted`.
void BringBackUnfinished(const std::filesystem::path& folder, const Plan& plan, const Plan& wanted);

// Removes those whose every turn the `finished` run has had from the same model again.
void RemoveSuperseded(const std::filesystem::path& folder, const Plan& finished);

// Removes those that hold row values and replies.
void RemoveUnredacted(const std::filesystem::path& folder);

}  // namespace gtest_ctx::store

#endif  // GTEST_CTX_STORE_EARLIER_RUNS_H_
