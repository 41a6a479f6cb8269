// Names as a person would write them in SQL: quoted only when they must be.
#ifndef GTEST_CTX_TYPES_SQL_NAME_H_
#define GTEST_CTX_TYPES_SQL_NAME_H_

#include <string>
#include <string_view>

#include "gtest_ctx/catalogue.h"
#include "gtest_ctx/database.h"
#include "types/ownership_rule.h"

namespace gtest_ctx {

std::string SqlName(std::string_view identifier);
std::string SqlName(const Table& table);

// Those are for an engine that folds a bare name to lower case, or ignores its case.
NameSpelling SpellingOf(Engine engine);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_TYPES_SQL_NAME_H_
