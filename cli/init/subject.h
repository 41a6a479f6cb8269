// Finds subjects in the data.
#ifndef GTEST_CTX_CLI_INIT_SUBJECT_H_
#define GTEST_CTX_CLI_INIT_SUBJECT_H_

#include <string>
#include <vector>

#include "db/source.h"
#include "gtest_ctx/database.h"
#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx::init {

// Every subject's rows, past row-level security where that is possible.
const Database& AllRowsOf(db::Source& source);

// Those with rows in the most tables come first, then those with the most rows. Reads only the
// start of a large table. Throws BadInput for a column that no subject could match.
std::vector<std::string> BusiestSubjects(const Database& database,
                                         const std::vector<TableColumn>& columns);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_SUBJECT_H_
