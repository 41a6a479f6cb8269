#include "gtest_ctx/scope_policy.h"

#include <algorithm>

namespace gtest_ctx {
namespace {

bool IsNameOf(const Table& table, std::string_view name) {
  return name == table.label || (name.size() == table.schema.size() + 1 + table.name.size() &&
                                 name.ends_with(table.name) && name.starts_with(table.schema) &&
                                 name[table.schema.size()] == '.');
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

bool ScopePolicy::IsHidden(const Table& table, std::string_view column) const {
  return std::ranges::any_of(hidden, [&](const TableColumn& entry) {
    return entry.column == column && IsNameOf(table, entry.table);
  });
}

}  // namespace gtest_ctx
