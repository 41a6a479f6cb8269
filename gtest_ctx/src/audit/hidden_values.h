// Keeps the values of hidden columns out of the rows that a finding quotes.
#ifndef GTEST_CTX_AUDIT_HIDDEN_VALUES_H_
#define GTEST_CTX_AUDIT_HIDDEN_VALUES_H_

#include "audit/traits.h"
#include "gtest_ctx/catalogue.h"
#include "gtest_ctx/scope_policy.h"
#include "gtest_ctx/value.h"

namespace gtest_ctx::audit {

inline constexpr const char* kHiddenValue = "[hidden]";

// For the rows of a statement that may read a hidden column. An expression or an alias can carry
// its values, so only columns that are plainly others keep theirs.
void MaskHiddenValues(const Traits& statement, const ScopePolicy& policy,
                      const Catalogue& catalogue, ResultSet& rows);

}  // namespace gtest_ctx::audit

#endif  // GTEST_CTX_AUDIT_HIDDEN_VALUES_H_
