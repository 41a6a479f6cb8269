// Whether a statement's result depends on when it runs.
#ifndef GTEST_CTX_DB_READS_CLOCK_H_
#define GTEST_CTX_DB_READS_CLOCK_H_

#include <string_view>

#include "gtest_ctx/database.h"

namespace gtest_ctx::db {

// Goes by the text alone, so it does not see into views or functions.
bool ReadsClockOn(Engine engine, std::string_view sql);

}  // namespace gtest_ctx::db

#endif  // GTEST_CTX_DB_READS_CLOCK_H_
