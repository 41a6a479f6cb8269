// `tenant_schema`, which stands for a rule on each table of each tenant's schema.
#ifndef GTEST_CTX_TYPES_TENANT_SCHEMA_H_
#define GTEST_CTX_TYPES_TENANT_SCHEMA_H_

#include <optional>
#include <string>

#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx {

// The subject whose schema the table is in, if it is in one's.
std::optional<std::string> TenantOf(const ScopePolicy& policy, const Table& table);

// The policy with those rules written out, for the tables that it does not list itself. A column
// that it hides in one tenant's table is hidden in every tenant's.
ScopePolicy WithTenantTables(ScopePolicy policy, const Catalogue& catalogue);

// Whether the table's rule is one of those.
bool IsTenantTable(const ScopePolicy& policy, const Table& table);

// For such a table, the one of its name in the subject's schema, if there is one. Else null.
const Table* TableOfTenant(const ScopePolicy& policy, const Catalogue& catalogue,
                           const Table& table, const std::string& subject);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_TYPES_TENANT_SCHEMA_H_
