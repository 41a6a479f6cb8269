#ifndef GTEST_CTX_TESTS_SUPPORT_SAVED_TURNS_H_
#define GTEST_CTX_TESTS_SUPPORT_SAVED_TURNS_H_

#include <vector>

#include "store/saved_run.h"

namespace gtest_ctx::test {

// By scenario and arm in the plan's order, then by key.
inline std::vector<Turn> SavedTurns(const store::SavedRun& run) {
  std::vector<Turn> turns;
  run.ForEachCase([&](const store::SavedCase& saved) {
    turns.insert(turns.end(), saved.measuring.begin(), saved.measuring.end());
    turns.insert(turns.end(), saved.confirming.begin(), saved.confirming.end());
  });
  return turns;
}

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_SUPPORT_SAVED_TURNS_H_
