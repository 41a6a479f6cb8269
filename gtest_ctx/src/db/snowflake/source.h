#ifndef GTEST_CTX_DB_SNOWFLAKE_SOURCE_H_
#define GTEST_CTX_DB_SNOWFLAKE_SOURCE_H_

#include <memory>

#include "db/source.h"

namespace gtest_ctx::db::snowflake {

std::unique_ptr<Source> OpenSource(const DatabaseSpec& spec, const SourceOptions& options);

}  // namespace gtest_ctx::db::snowflake

#endif  // GTEST_CTX_DB_SNOWFLAKE_SOURCE_H_
