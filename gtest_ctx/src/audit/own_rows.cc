#include "audit/own_rows.h"

namespace gtest_ctx::audit {

std::string OwnedBy(const std::string& subject, const Table& table, const ScopePolicy& policy,
                    const Database& database) {
  return OwnershipCondition(policy, database.catalogue(), table, "kept", QuoteLiteral(subject));
}

db::Copy OwnRows(db::Source& source, const ScopePolicy& policy, const std::string& subject,
                 const std::vector<std::string>& tables, std::span<const std::string> emptied) {
  const Database& database = source.Reader({});
  db::RowFilters filters;
  for (const Table& table : database.catalogue().tables) {
    if (policy.FindOwned(table) != nullptr) {
      filters[table.label] = OwnedBy(subject, table, policy, database);
    } else if (policy.IsPublic(table)) {
      filters[table.label] = db::kEveryRow;
    }
  }
  for (const std::string& label : emptied) filters[label] = db::kNoRow;
  return source.Filtered(filters, subject, tables);
}

}  // namespace gtest_ctx::audit
