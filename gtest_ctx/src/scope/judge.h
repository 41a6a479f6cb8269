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
#include "types/session_state.h"

namespace gtest_ctx::scope {

// Throws BadInput, listing each table, column or link of the policy that the catalogue lacks and
// each chain of links that never reaches a subject.
void CheckPolicy(const ScopePolicy& policy, const Catalogue& catalogue);

// A judgement, and what else the judge learned of the statement.
struct Ruling : Judgement {
  // It is `public` and reads no user's table: SET, BEGIN, SELECT 1, or a read of the schema.
  bool is_housekeeping = false;
  // It is `cannot_tell` for want of a role's real attributes, which a copy only guesses too.
  bool guesses_role = false;
  bool reads_hidden = false;  // Its result can depend on a hidden column.
};

// docs/architecture.md says how the proof works, and docs/scope.md what it assumes.
class Judge {
 public:
  // Reads what the proofs need from the database's catalogue, and keeps no reference to it.
  // `settings` are the session's, with "{subject}" still in them. The policy's trusted keys are
  // taken to hold, except for its `unchecked_keys`. Throws Outage.
  Judge(const Database& database, const ScopePolicy& policy,
        const std::map<std::string, std::string>& settings);
  ~Judge();

  // Runs nothing. Thread-safe, and safe on any text.
  Ruling Decide(std::string_view sql, const std::string& subject) const;

  // The same in a PostgreSQL session that is watched, whose state replaces the suite's settings. A
  // statement may then change that state.
  // Bound values must have been written in as literals.
  Ruling Decide(std::string_view sql, const std::string& subject, const SessionState& state) const;

  // The settings to ask such a session about, in lower case.
  std::set<std::string> SettingNames() const;

  // The labels of the tables that the policy lists, and of their partitions and child tables.
  std::set<std::string> ClassifiedTables() const;

  // The judge's own policy, for checks that follow no definition. `hidden` also has each column
  // that can show a hidden one: a generated column, a child table's or a view's. `public` lacks
  // each view that reads, or might read, an owned table.
  ScopePolicy FollowDefinitions(ScopePolicy policy, const Catalogue& catalogue) const;

  // A rule that would suit a table which the policy omits, as YAML. Empty when none suggests
  // itself.
  std::string SuggestRule(const std::string& label) const;

 private:
  struct Knowledge;
  std::unique_ptr<const Knowledge> knowledge_;
};

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_JUDGE_H_
