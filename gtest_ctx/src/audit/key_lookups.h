// An ORM fetches a related row by a key that it has just read, with no word of the tenant.
#ifndef GTEST_CTX_AUDIT_KEY_LOOKUPS_H_
#define GTEST_CTX_AUDIT_KEY_LOOKUPS_H_

#include <set>
#include <string>

#include "gtest_ctx/catalogue.h"
#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx::audit {

// Adds the table's ownership condition beside each comparison of a primary, unique or foreign key
// with constants that are all among `keys`. If the judge clears that, the statement's only fault
// is its trust in those keys.
std::string WithKeyLookupsConfined(std::string sql, const std::set<std::string>& keys,
                                   const std::string& subject, const ScopePolicy& policy,
                                   const Catalogue& catalogue);

}  // namespace gtest_ctx::audit

#endif  // GTEST_CTX_AUDIT_KEY_LOOKUPS_H_
