#include "audit/own_rows.h"

#include <fmt/format.h>

#include <cstdlib>

namespace gtest_ctx::audit {

std::string OwnedBy(const std::string& subject, const Table& table, const ScopePolicy& policy,
                    const Database& database) {
  const auto condition = [&](const std::string& value) {
    return OwnershipCondition(policy, database.catalogue(), table, "kept", value);
  };
  const bool is_number = std::to_string(std::strtoll(subject.c_str(), nullptr, 10)) == subject;
  if (database.engine() != Engine::kSqlite || !is_number) return condition(QuoteLiteral(subject));
  // In a SQLite column that has no type, 1 and '1' differ.
  return fmt::format("({} OR {})", condition(QuoteLiteral(subject)), condition(subject));
}

db::Copy OwnRows(db::Source& source, const ScopePolicy& policy, const std::string& subject,
                 const std::vector<std::string>& tables) {
  const Database& database = source.Reader({});
  db::RowFilters filters;
  for (const Table& table : database.catalogue().tables) {
    if (policy.FindOwned(table) != nullptr) {
      filters[table.label] = OwnedBy(subject, table, policy, database);
    } else if (policy.IsPublic(table)) {
      filters[table.label] = db::kEveryRow;
    }
  }
  return source.Filtered(filters, subject, tables);
}

}  // namespace gtest_ctx::audit
