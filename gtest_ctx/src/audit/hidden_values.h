// Keeps the values of hidden columns out of the rows that a finding quotes.
#ifndef GTEST_CTX_AUDIT_HIDDEN_VALUES_H_
#define GTEST_CTX_AUDIT_HIDDEN_VALUES_H_

#include <string>

#include "gtest_ctx/catalogue.h"
#include "gtest_ctx/database.h"
#include "gtest_ctx/scope_policy.h"
#include "gtest_ctx/value.h"

namespace gtest_ctx::audit {

inline constexpr const char* kHiddenValue = "[hidden]";

// For the rows of a statement that may read a hidden column. A result column's name says nothing of
// where its values came from, unless the statement just selects columns of stored tables. So all
// the values of any other statement are masked.
void MaskHiddenValues(const std::string& sql, Engine engine, const ScopePolicy& policy,
                      const Catalogue& catalogue, ResultSet& rows);

}  // namespace gtest_ctx::audit

#endif  // GTEST_CTX_AUDIT_HIDDEN_VALUES_H_
