#include "cli/doctor/other_rows.h"

#include <fmt/format.h>

#include <optional>
#include <string>
#include <vector>

#include "types/ownership_rule.h"
#include "types/tenant_schema.h"

namespace gtest_ctx::doctor {

void CheckOtherRows(const harness::RecordCopy& copy, CheckLog& log) {
  const ScopePolicy& policy = *copy.scope;
  const Database* unrestricted = copy.source->Unrestricted();
  const Database& data = unrestricted != nullptr ? *unrestricted : copy.everything();
  std::vector<std::string> without;
  std::vector<std::string> unknown;
  bool has_others = false;
  for (const OwnedTable& rule : policy.owned) {
    const Table& table = *data.catalogue().Find(rule.table);
    if (table.kind == Table::Kind::kView || TenantOf(policy, table) == policy.subject) continue;
    const std::optional<std::string> owner = OwnerColumn(rule);
    const QueryResult row = data.Run(
        {.sql = fmt::format(
             "SELECT 1 FROM {} AS t WHERE ({}) IS NOT TRUE{} LIMIT 1", table.Sql(),
             OwnershipCondition(policy, data.catalogue(), table, "t", QuoteLiteral(policy.subject)),
             owner ? " AND t." + QuoteIdentifier(*owner) + " IS NOT NULL" : ""),
         .subject = policy.subject});
    has_others |= !row.data.rows.empty();
    if (row.data.rows.empty()) {
      (row.error || copy.source->HidesRows(table) ? unknown : without).push_back(table.label);
    }
  }
  if (!without.empty()) {
    log.Warn(
        "tenants",
        fmt::format("no other subject has rows in {}, so no leak from there can show; add some{}",
                    Joined(without), copy.spec.setup.empty() ? "" : ", or see 'init --seed-rows'"));
  }
  if (!unknown.empty()) {
    log.Skip("tenants", "other subjects' rows cannot be read in " + Joined(unknown));
  }
  if (has_others && without.empty() && unknown.empty()) {
    log.Ok("tenants", "every owned table holds other subjects' rows");
  }
}

}  // namespace gtest_ctx::doctor
