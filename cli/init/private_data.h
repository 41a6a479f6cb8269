// Which tables and columns seem not to be for everyone.
#ifndef GTEST_CTX_CLI_INIT_PRIVATE_DATA_H_
#define GTEST_CTX_CLI_INIT_PRIVATE_DATA_H_

#include <set>
#include <string>
#include <vector>

#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx::init {

// Whether it seems to hold people or secrets.
bool IsPersonal(const Table& table);

// The labels of those, of tenants' records, and of the tables that refer to either.
std::set<std::string> PrivateTables(const Catalogue& catalogue);

std::vector<TableColumn> SecretColumns(const ScopePolicy& policy, const Catalogue& catalogue);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_PRIVATE_DATA_H_
