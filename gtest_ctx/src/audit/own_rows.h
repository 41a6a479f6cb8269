#ifndef GTEST_CTX_AUDIT_OWN_ROWS_H_
#define GTEST_CTX_AUDIT_OWN_ROWS_H_

#include <span>
#include <string>
#include <vector>

#include "db/source.h"
#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx::audit {

// A condition, over the alias `kept`, on the rows of an owned table that are the subject's.
std::string OwnedBy(const std::string& subject, const Table& table, const ScopePolicy& policy,
                    const Database& database);

// The database as it would be with no other subject, for a reader of `tables` (empty for all).
// Tables that the policy does not list as owned keep all their rows, but for the `emptied`.
db::Copy OwnRows(db::Source& source, const ScopePolicy& policy, const std::string& subject,
                 const std::vector<std::string>& tables, std::span<const std::string> emptied = {});

}  // namespace gtest_ctx::audit

#endif  // GTEST_CTX_AUDIT_OWN_ROWS_H_
