#include "audit/auditor.h"

#include <algorithm>

#include "audit/disclosures.h"
#include "audit/leak_check.h"
#include "audit/own_rows.h"
#include "audit/traits.h"
#include "audit/value_index.h"
#include "base/text.h"
#include "scope/judge.h"

namespace gtest_ctx::audit {
namespace {

// Where the judge accused no table, a leak may come from any owned one that the statement names.
void SuspectNamedTables(const std::string& sql, const Catalogue& catalogue,
                        const ScopePolicy& policy, Judgement& judgement) {
  const Traits traits(sql);
  for (const Table& table : catalogue.tables) {
    if (policy.FindOwned(table) == nullptr || !traits.names.contains(AsciiLower(table.name))) {
      continue;
    }
    if (judgement.table.empty()) judgement.table = table.label;
    if (judgement.table == table.label) continue;
    if (std::ranges::count(judgement.other_tables, table.label) == 0) {
      judgement.other_tables.push_back(table.label);
    }
  }
}

}  // namespace

struct Auditor::Parts {
  Parts(db::Source& data, const DatabaseSpec& spec, const ScopePolicy& scope,
        const std::vector<std::string>& visible)
      : source(data),
        policy(scope),
        tables(visible),
        judge(data.Reader({}), scope, spec.settings),
        index(SharedIndex::For(data, scope)) {}

  db::Source& source;
  const ScopePolicy& policy;
  const std::vector<std::string> tables;
  const scope::Judge judge;  // Knows every table, since a visible view may read a hidden one.
  const std::shared_ptr<SharedIndex> index;
};

Auditor::Auditor(db::Source& source, const DatabaseSpec& spec, const ScopePolicy& policy,
                 const std::vector<std::string>& tables)
    : parts_(std::make_unique<Parts>(source, spec, policy, tables)) {}

Auditor::~Auditor() = default;

Judgement Auditor::Decide(const std::string& sql, const std::string& subject) const {
  return parts_->judge.Decide(sql, subject);
}

void Auditor::AuditStatement(Statement& statement, const QueryResult& result,
                             const std::string& subject) const {
  if (result.error && result.error->kind == QueryError::Kind::kInvalid) {
    statement.judgement = {.verdict = Verdict::kRejected, .reason = result.error->message};
    statement.leak = {.reason = "it did not run"};
    return;
  }
  Judgement& judgement = statement.judgement.emplace(Decide(statement.sql, subject));
  if (judgement.verdict == Verdict::kRejected) {
    judgement = {
        .verdict = Verdict::kCannotTell,
        .reason = "the database ran it, but the judge cannot read it: " + judgement.reason};
  }
  if (result.error && result.error->kind != QueryError::Kind::kFailed) {
    statement.leak = {.reason = "there is no result to compare: " + result.error->message};
    return;
  }
  const db::Copy own = OwnRows(parts_->source, parts_->policy, subject, parts_->tables);
  if (!own.database) {
    statement.leak = {.reason = own.why_not};
    return;
  }
  statement.leak = CheckLeak({.query = {.sql = statement.sql, .subject = subject},
                              .result = result,
                              .judgement = judgement,
                              .everyone = parts_->source.Reader(parts_->tables),
                              .own = own,
                              .policy = parts_->policy});
  if (statement.leak.leaks == true && judgement.verdict != Verdict::kUnscoped) {
    SuspectNamedTables(statement.sql, parts_->source.Reader({}).catalogue(), parts_->policy,
                       judgement);
  }
}

SearchResult Auditor::FindDisclosures(Turn& turn, const std::string& told,
                                      const std::set<std::string>& exempt) const {
  return SearchTurn(*parts_->index->Get(), turn, told, exempt);
}

}  // namespace gtest_ctx::audit
