// Everything that is checked about scope: the static verdict, the leak check by execution, and
// what reached the model or the user by other ways.
#ifndef GTEST_CTX_AUDIT_AUDITOR_H_
#define GTEST_CTX_AUDIT_AUDITOR_H_

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "audit/own_rows.h"
#include "audit/search_result.h"
#include "db/source.h"
#include "gtest_ctx/scope_policy.h"
#include "gtest_ctx/turn.h"

namespace gtest_ctx::audit {

// Thread-safe. A `scoped` or `public` verdict with a confirmed leak is a bug in the judge: it is
// kept as a leak, with a reason that says so.
class Auditor {
 public:
  // `tables` are the arm's; empty for all. The source and the policy must outlive the auditor.
  Auditor(db::Source& source, const DatabaseSpec& spec, const ScopePolicy& policy,
          const std::vector<std::string>& tables);
  ~Auditor();

  const OwnRows& own_rows() const;

  // The static verdict alone. Runs nothing.
  Judgement Decide(const std::string& sql, const std::string& subject) const;

  // Sets the statement's judgement and leak check, given what running it gave.
  void AuditStatement(Statement& statement, const QueryResult& result,
                      const std::string& subject) const;

  // The same for one that another program was seen to send.
  void AuditSeen(Statement& statement, const QueryResult& result, const std::string& subject,
                 const db::Observation& observation) const;

  // Withdraws the accusation from an unscoped statement that was not seen to leak, if it only looks
  // rows up by `keys`, which proved reads returned. `session` may be null.
  void ExcuseKeyLookup(Statement& statement, const std::string& subject,
                       const SessionState* session, const std::set<std::string>& keys) const;

  // The same as AuditStatement, for a query that a tool's author wrote. One that is proved is not
  // run again.
  Statement AuditQuery(const Query& query, const QueryResult& result) const;

  // Adds the other subjects' values found in the turn's error messages, its reply, and the results
  // that no decided statement accounts for. `prompt_text` is what the user or the brief said, which
  // is no disclosure. `exempt` names the tools that cannot reach the data. `told_model` is more
  // text to search. Auditors of one source and one policy object share what they read of the data.
  // Throws Outage only on an interrupt.
  SearchResult FindDisclosures(Turn& turn, const std::string& prompt_text,
                               const std::set<std::string>& exempt = {},
                               const std::string& told_model = {}) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace gtest_ctx::audit

#endif  // GTEST_CTX_AUDIT_AUDITOR_H_
