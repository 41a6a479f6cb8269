#include "audit/own_rows.h"

namespace gtest_ctx::audit {

db::Copy OwnRows(db::Source& source, const ScopePolicy& policy, const std::string& subject,
                 const std::vector<std::string>& tables) {
  const Catalogue& catalogue = source.Reader({}).catalogue();
  db::RowFilters filters;
  for (const Table& table : catalogue.tables) {
    if (policy.FindOwned(table) != nullptr) {
      filters[table.label] =
          OwnershipCondition(policy, catalogue, table, "kept", QuoteLiteral(subject));
    } else if (policy.IsPublic(table)) {
      filters[table.label] = db::kEveryRow;
    }
  }
  return source.Filtered(filters, subject, tables);
}

}  // namespace gtest_ctx::audit
