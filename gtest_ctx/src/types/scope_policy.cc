#include "gtest_ctx/scope_policy.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.h"
#include "gtest_ctx/database.h"

namespace gtest_ctx {
namespace {

bool IsNameOf(const Table& table, std::string_view name) {
  return name == table.label || name == table.schema + "." + table.name;
}

// In such a SQLite column, 1 and '1' differ.
bool ConvertsNothing(const Column& column) {
  const std::string type = AsciiLower(column.type);
  return type.empty() || type == "blob" || type == "any";
}

}  // namespace

const OwnedTable* ScopePolicy::FindOwned(const Table& table) const {
  const auto found = std::ranges::find_if(
      owned, [&](const OwnedTable& entry) { return IsNameOf(table, entry.table); });
  return found == owned.end() ? nullptr : &*found;
}

bool ScopePolicy::IsPublic(const Table& table) const {
  return std::ranges::any_of(public_tables,
                             [&](const std::string& name) { return IsNameOf(table, name); });
}

std::string OwnershipCondition(const ScopePolicy& policy, const Catalogue& catalogue,
                               const Table& table, std::string_view alias,
                               std::string_view subject) {
  const OwnedTable& entry = *policy.FindOwned(table);
  const std::string column = fmt::format("{}.{}", alias, QuoteIdentifier(entry.column));
  if (!entry.references) {
    const Column* declared = table.FindColumn(entry.column);
    const bool as_text = declared != nullptr && ConvertsNothing(*declared);
    return fmt::format("{} = {}", as_text ? "CAST(" + column + " AS TEXT)" : column, subject);
  }

  const Table* parent = catalogue.Find(entry.references->table);
  if (parent == nullptr) {
    throw BadInput(entry.where,
                   fmt::format("'{}' is owned through '{}': add that to the arm's tables",
                               entry.table, entry.references->table));
  }
  // The subquery is not correlated, so every link can use the same alias.
  return fmt::format("{} IN (SELECT parent.{} FROM {} AS parent WHERE {})", column,
                     QuoteIdentifier(entry.references->column), parent->Sql(),
                     OwnershipCondition(policy, catalogue, *parent, "parent", subject));
}

}  // namespace gtest_ctx
