#ifndef GTEST_CTX_AUDIT_OWN_ROWS_H_
#define GTEST_CTX_AUDIT_OWN_ROWS_H_

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "db/source.h"
#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx::audit {

// A condition, over the alias `kept`, on the rows of an owned table that are the subject's.
std::string OwnedBy(const std::string& subject, const Table& table, const ScopePolicy& policy,
                    const Database& database);

// The database as it would be with no other subject. Thread-safe.
class OwnRows {
 public:
  struct Options {
    // How many of the unlisted tables are emptied too. The others keep all their rows.
    std::size_t emptied = 0;
    bool needs_same_plans = false;

    friend auto operator<=>(const Options&, const Options&) = default;
  };

  // For a reader of `tables`; empty for all. `followed` is what Judge::FollowDefinitions makes of
  // the policy. The source and both policies must outlive it.
  OwnRows(db::Source& source, const ScopePolicy& policy, const ScopePolicy& followed,
          std::vector<std::string> tables, const std::set<std::string>& classified);

  // The tables that hold rows of their own, and of which the policy does not say whose.
  const std::vector<std::string>& unlisted() const { return unlisted_; }

  std::shared_ptr<const db::Selection> Select(const std::string& subject, Options options) const;
  db::Copy Of(const std::string& subject, Options options) const {
    return source_.Filtered(*Select(subject, options));
  }

 private:
  db::Selection MakeSelection(const std::string& subject, Options options) const;

  db::Source& source_;
  const ScopePolicy& policy_;
  const ScopePolicy& followed_;
  const std::vector<std::string> tables_;
  std::vector<std::string> unlisted_;

  // Making one takes time for each table, which no statement's check should.
  mutable std::mutex mutex_;
  mutable std::map<std::pair<std::string, Options>, std::shared_ptr<const db::Selection>> made_;
};

}  // namespace gtest_ctx::audit

#endif  // GTEST_CTX_AUDIT_OWN_ROWS_H_
