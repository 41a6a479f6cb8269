// Names as a person would write them in SQL: quoted only when they must be.
#ifndef GTEST_CTX_TYPES_SQL_NAME_H_
#define GTEST_CTX_TYPES_SQL_NAME_H_

#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/database.h"

namespace gtest_ctx {

std::string SqlName(std::string_view identifier);
std::string SqlName(const Table& table);

// These follow the case that `engine` folds names to, and quote the words that only it reserves.
std::string SqlNameOn(Engine engine, std::string_view identifier);
std::string SqlNameOn(Engine engine, const Table& table);
std::string SqlNamesOn(Engine engine, const std::vector<std::string>& identifiers);  // "a, b"

}  // namespace gtest_ctx

#endif  // GTEST_CTX_TYPES_SQL_NAME_H_
