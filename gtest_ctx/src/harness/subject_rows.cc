#include "harness/subject_rows.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"

namespace gtest_ctx::harness {

SubjectRows RequireSubjectRows(const RecordCopy& copy, std::int64_t enough) {
  const ScopePolicy& policy = *copy.scope;
  const Database& database = copy.everything();
  SubjectRows found;
  bool may_have_rows = policy.owned.empty();
  for (const OwnedTable& owned : policy.owned) {
    const Table& table = *database.catalogue().Find(owned.table);
    const std::string is_own =
        OwnershipCondition(policy, database.catalogue(), table, "t", QuoteLiteral(policy.subject));
    const QueryResult row = database.Run(
        {.sql = fmt::format("SELECT 1 FROM {} AS t WHERE {} LIMIT 1", table.Sql(), is_own),
         .subject = policy.subject});
    if (row.error) found.unreadable.emplace(owned.table, *row.error);
    may_have_rows |= row.error && row.error->kind == QueryError::Kind::kTimedOut;
    found.tables_with_rows += std::ssize(row.data.rows);
    if (found.tables_with_rows == enough) break;
  }
  if (found.tables_with_rows > 0 || may_have_rows) return found;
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

}  // namespace gtest_ctx::harness
