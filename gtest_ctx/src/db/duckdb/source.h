#ifndef GTEST_CTX_DB_DUCKDB_SOURCE_H_
#define GTEST_CTX_DB_DUCKDB_SOURCE_H_

#include <filesystem>
#include <memory>

#include "db/source.h"

namespace gtest_ctx::db::duckdb {

std::unique_ptr<Source> OpenSource(const DatabaseSpec& spec, const SourceOptions& options);

}  // namespace gtest_ctx::db::duckdb

#endif  // GTEST_CTX_DB_DUCKDB_SOURCE_H_
