// Reads what a RunWriter saved.
#ifndef GTEST_CTX_STORE_SAVED_RUN_H_
#define GTEST_CTX_STORE_SAVED_RUN_H_

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "gtest_ctx/turn.h"
#include "store/outcome.h"
#include "store/plan.h"

namespace gtest_ctx::store {

class SavedRun {
 public:
  // One run's folder, or its shards' folders, which read as one run. Throws BadInput, naming any
  // shard that is duplicated or does not match the rest.
  explicit SavedRun(const std::vector<std::filesystem::path>& folders);
  ~SavedRun();

  // For several shards, with all their cases.
  const Plan& plan() const;
  const std::vector<CaseOutcome>& outcomes() const;
  int shards_read() const;
  std::vector<int> missing_shards() const;
  // Such as a torn line that was dropped.
  const std::vector<std::string>& warnings() const;

  // Reads the turns one at a time: by scenario and arm in the plan's order, then by key.
  void ForEachTurn(const std::function<void(const Turn&)>& visit) const;

 private:
  struct Contents;
  std::unique_ptr<const Contents> contents_;
};

}  // namespace gtest_ctx::store

#endif  // GTEST_CTX_STORE_SAVED_RUN_H_
