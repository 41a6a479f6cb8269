#include "audit/hidden_values.h"

#include <algorithm>
#include <cstddef>
#include <string>

#include "base/text.h"

namespace gtest_ctx::audit {
namespace {

// Whether the statement does more with a hidden column than select it under its own name.
bool MayRenameHidden(const Traits& statement, const ScopePolicy& policy, const ResultSet& rows) {
  return statement.MayName("union") ||
         std::ranges::any_of(policy.hidden, [&](const TableColumn& it) {
           const std::string name = AsciiLower(it.column);
           const std::size_t first = statement.lowered.find(name);
           return first != std::string::npos &&
                  (first != statement.lowered.rfind(name) ||
                   std::ranges::count(rows.columns, name, AsciiLower) == 0);
         });
}

bool IsVisibleColumn(const std::string& name, const ScopePolicy& policy,
                     const Catalogue& catalogue) {
  const auto has_it = [&](const Table& table) { return table.FindColumn(name) != nullptr; };
  const auto hides_it = [&](const Table& table) { return policy.IsHidden(table, name); };
  return std::ranges::any_of(catalogue.tables, has_it) &&
         std::ranges::none_of(catalogue.tables, hides_it);
}

}  // namespace

void MaskHiddenValues(const Traits& statement, const ScopePolicy& policy,
                      const Catalogue& catalogue, ResultSet& rows) {
  const bool masks_all = MayRenameHidden(statement, policy, rows);
  for (std::size_t i = 0; i < rows.columns.size(); ++i) {
    if (!masks_all && IsVisibleColumn(rows.columns[i], policy, catalogue)) continue;
    for (Row& row : rows.rows) row.at(i) = {Value::Kind::kText, kHiddenValue};
  }
}

}  // namespace gtest_ctx::audit
