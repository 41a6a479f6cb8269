// Operations on a catalogue that every engine needs.
#ifndef GTEST_CTX_DB_TABLES_H_
#define GTEST_CTX_DB_TABLES_H_

#include <string>
#include <vector>

#include "gtest_ctx/catalogue.h"
#include "gtest_ctx/error.h"

namespace gtest_ctx::db {

// The part of `whole` that `names` lists, without foreign keys to the rest; all of it when `names`
// is empty. Throws BadInput for an unknown name.
Catalogue OnlyTables(const Catalogue& whole, const std::vector<std::string>& names,
                     const Location& where);

// Changes with any table, column or key.
std::string FingerprintSchema(const Catalogue& catalogue);

}  // namespace gtest_ctx::db

#endif  // GTEST_CTX_DB_TABLES_H_
