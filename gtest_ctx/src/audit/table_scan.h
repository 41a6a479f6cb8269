// Reads tables for the disclosure search, and says why when it cannot.
#ifndef GTEST_CTX_AUDIT_TABLE_SCAN_H_
#define GTEST_CTX_AUDIT_TABLE_SCAN_H_

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "audit/search_result.h"
#include "db/source.h"
#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx::audit {

// For one pass over some tables, by one thread. Its calls throw Outage only on an interrupt.
class TableScanner {
 public:
  // Never given a null.
  using ValueVisitor = std::function<void(const Column&, const Value&)>;
  using Failure = std::optional<UnsearchedTable>;

  TableScanner(db::Source& source, const ScopePolicy& policy) : source_(source), policy_(policy) {}

  // What was read before a failure has been visited.
  Failure AllRows(const Table& table, const ValueVisitor& visit);
  Failure SomeColumns(const Table& table, const std::vector<const Column*>& columns,
                      const ValueVisitor& visit);
  Failure OwnRows(const Table& table, const std::string& subject, const ValueVisitor& visit);

 private:
  Failure Scan(const Table& table, const std::vector<const Column*>& columns,
               const std::optional<std::string>& owner, const ValueVisitor& visit);
  Failure Explain(const Table& table, const QueryError& error, bool own_rows) const;
  Failure UnlessOutage(const Table& table, const std::function<Failure()>& read);

  db::Source& source_;
  const ScopePolicy& policy_;
  int outages_in_a_row_ = 0;
};

UnsearchedTable UnlistedTable(const Table& table);
UnsearchedTable ChangedTable(const Table& table);

}  // namespace gtest_ctx::audit

#endif  // GTEST_CTX_AUDIT_TABLE_SCAN_H_
