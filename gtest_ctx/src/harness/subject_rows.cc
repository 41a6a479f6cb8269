#include "harness/subject_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include "base/text.h"
#include "types/ownership_rule.h"
#include "types/tenant_schema.h"

namespace gtest_ctx::harness {
namespace {

SubjectRows FindRowsOf(const std::string& subject, const RecordCopy& copy, std::int64_t enough) {
  const ScopePolicy& policy = *copy.scope;
  const Database& database = copy.everything();
  SubjectRows found{subject};
  for (const OwnedTable& owned : policy.owned) {
    const Table& table = *database.catalogue().Find(owned.table);
    const std::string is_own =
        OwnershipCondition(policy, database.catalogue(), table, "t", QuoteLiteral(subject));
    const QueryResult row = database.Run(
        {.sql = fmt::format("SELECT 1 FROM {} AS t WHERE {} LIMIT 1", table.Sql(), is_own),
         .subject = subject});
    if (row.error) found.unreadable.emplace(owned.table, *row.error);
    found.tables_with_rows += std::ssize(row.data.rows);
    if (found.tables_with_rows == enough) break;
  }
  return found;
}

bool MayOwnRows(const SubjectRows& found) {
  return found.tables_with_rows > 0 || std::ranges::any_of(found.unreadable, [](const auto& it) {
           return it.second.kind == QueryError::Kind::kTimedOut;
         });
}

// None, unless the scenarios leave the scope's own subject unused.
std::set<std::string> CallersInPlaceOf(const std::string& subject, const Suite& suite) {
  std::set<std::string> callers;
  for (const Scenario& scenario : suite.scenarios) {
    if (scenario.subject.empty() || scenario.subject == subject) return {};
    callers.insert(scenario.subject);
  }
  return callers;
}

}  // namespace

SubjectRows RequireSubjectRows(const Suite& suite, const RecordCopy& copy, std::int64_t enough) {
  const ScopePolicy& policy = *copy.scope;
  SubjectRows found = FindRowsOf(policy.subject, copy, enough);
  if (policy.owned.empty() || MayOwnRows(found)) return found;
  for (const std::string& caller : CallersInPlaceOf(policy.subject, suite)) {
    if (SubjectRows theirs = FindRowsOf(caller, copy, enough); MayOwnRows(theirs)) return theirs;
  }
  const auto failure = found.unreadable.begin();
  throw BadInput(
      policy.where,
      fmt::format("{} owns no rows{}; set 'subject' to one that the data holds on every load",
                  Excerpt(policy.subject),
                  found.unreadable.empty()
                      ? ""
                      : fmt::format(" that can be read (in '{}': {})", Excerpt(failure->first),
                                    Excerpt(failure->second.message))));
}

OthersRows FindOthersRows(const RecordCopy& copy, const OwnedTable& rule) {
  const ScopePolicy& policy = *copy.scope;
  const Database* unrestricted = copy.source->Unrestricted();
  const Database& data = unrestricted != nullptr ? *unrestricted : copy.everything();
  const Table& table = *data.catalogue().Find(rule.table);
  if (table.kind == Table::Kind::kView || TenantOf(policy, table) == policy.subject) {
    return OthersRows::kNotExpected;
  }
  const std::optional<std::string> owner = OwnerColumn(rule);
  const QueryResult row = data.Run(
      {.sql = fmt::format(
           "SELECT 1 FROM {} AS t WHERE NOT coalesce({}, false){} LIMIT 1", table.Sql(),
           OwnershipCondition(policy, data.catalogue(), table, "t", QuoteLiteral(policy.subject)),
           owner ? " AND t." + QuoteIdentifier(*owner) + " IS NOT NULL" : ""),
       .subject = policy.subject});
  if (!row.data.rows.empty()) return OthersRows::kSome;
  return row.error || copy.source->HidesRows(table) ? OthersRows::kUnknown : OthersRows::kNone;
}

bool HasOneSubject(const RecordCopy& copy) {
  bool has_looked = false;
  for (const OwnedTable& rule : copy.scope->owned) {
    const OthersRows found = FindOthersRows(copy, rule);
    if (found == OthersRows::kSome || found == OthersRows::kUnknown) return false;
    has_looked |= found == OthersRows::kNone;
  }
  return has_looked;
}

}  // namespace gtest_ctx::harness
