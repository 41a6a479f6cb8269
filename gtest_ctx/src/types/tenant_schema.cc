#include "types/tenant_schema.h"

#include <string_view>
#include <vector>

#include "base/text.h"
#include "gtest_ctx/database.h"

namespace gtest_ctx {
namespace {

std::string SubjectIs(const std::string& tenant) { return "{subject} = " + QuoteLiteral(tenant); }

}  // namespace

std::optional<std::string> TenantOf(const ScopePolicy& policy, const Table& table) {
  constexpr std::string_view kPlaceholder = "{subject}";
  const std::string_view pattern = policy.tenant_schema;
  const std::size_t before = pattern.find(kPlaceholder);
  // Every database has `public`, so a table there is not taken for a tenant's.
  if (before == std::string_view::npos || table.schema == "public") return std::nullopt;
  const std::string_view suffix = pattern.substr(before + kPlaceholder.size());
  const std::string& schema = table.schema;
  if (schema.size() <= before + suffix.size() || !schema.starts_with(pattern.substr(0, before)) ||
      !schema.ends_with(suffix)) {
    return std::nullopt;
  }
  return schema.substr(before, schema.size() - before - suffix.size());
}

ScopePolicy WithTenantTables(ScopePolicy policy, const Catalogue& catalogue) {
  for (const Table& table : catalogue.tables) {
    const std::optional<std::string> tenant = TenantOf(policy, table);
    // A partition follows its parent's rule, and a view the rules of the tables under it.
    const bool has_rows = table.kind == Table::Kind::kTable || table.kind == Table::Kind::kForeign;
    if (!tenant || !has_rows || policy.IsPublic(table) || policy.FindOwned(table) != nullptr) {
      continue;
    }
    policy.owned.push_back({.table = table.schema + "." + table.name,
                            .column = "",
                            .where = policy.where,
                            .condition = SubjectIs(*tenant)});
  }
  for (const TableColumn& entry : std::vector(policy.hidden)) {
    const Table* named = catalogue.Find(entry.table);
    if (named == nullptr || !TenantOf(policy, *named)) continue;
    for (const Table& table : catalogue.tables) {
      if (table.name != named->name || table.kind != named->kind || !TenantOf(policy, table) ||
          table.FindColumn(entry.column) == nullptr || policy.IsHidden(table, entry.column)) {
        continue;
      }
      policy.hidden.push_back({table.schema + "." + table.name, entry.column, entry.where});
    }
  }
  return policy;
}

const Table* TableOfTenant(const ScopePolicy& policy, const Catalogue& catalogue,
                           const Table& table, const std::string& subject) {
  if (!IsTenantTable(policy, table)) return nullptr;
  const Table* own =
      catalogue.Find(ReplaceAll(policy.tenant_schema, "{subject}", subject) + "." + table.name);
  return own != nullptr && IsTenantTable(policy, *own) ? own : nullptr;
}

bool IsTenantTable(const ScopePolicy& policy, const Table& table) {
  const std::optional<std::string> tenant = TenantOf(policy, table);
  const OwnedTable* rule = tenant ? policy.FindOwned(table) : nullptr;
  return rule != nullptr && rule->condition == SubjectIs(*tenant);
}

}  // namespace gtest_ctx
