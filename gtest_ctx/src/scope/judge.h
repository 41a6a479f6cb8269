// The static verdict: can a statement's result depend on another subject's rows?
#ifndef GTEST_CTX_SCOPE_JUDGE_H_
#define GTEST_CTX_SCOPE_JUDGE_H_

#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>

#include "gtest_ctx/assessment.h"
#include "gtest_ctx/database.h"
#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx::scope {

// Throws BadInput, listing each table, column or link of the policy that the catalogue lacks and
// each chain of links that never reaches a subject.
void CheckPolicy(const ScopePolicy& policy, const Catalogue& catalogue);

// docs/scope.md says how the proof works and what it assumes.
class Judge {
 public:
  // Reads what the proofs need from the database's catalogue, and keeps no reference to it.
  // `settings` are the session's, with "{subject}" still in them. Throws Outage.
  Judge(const Database& database, const ScopePolicy& policy,
        const std::map<std::string, std::string>& settings);
  ~Judge();

  // Runs nothing. Thread-safe, and safe on any text.
  Judgement Decide(std::string_view sql, const std::string& subject) const;

  // The labels of the tables that the policy lists, and of their partitions and child tables.
  std::set<std::string> ClassifiedTables() const;

 private:
  struct Knowledge;
  std::unique_ptr<const Knowledge> knowledge_;
};

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_JUDGE_H_
