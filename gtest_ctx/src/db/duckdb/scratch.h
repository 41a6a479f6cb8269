#ifndef GTEST_CTX_DB_DUCKDB_SCRATCH_H_
#define GTEST_CTX_DB_DUCKDB_SCRATCH_H_

#include <filesystem>
#include <memory>

#include "db/scratch.h"

namespace gtest_ctx::db::duckdb {

// Copies `original` to `copy`, which does not exist yet.
std::unique_ptr<Scratch> ScratchCopyOf(const std::filesystem::path& original,
                                       const std::filesystem::path& copy);

}  // namespace gtest_ctx::db::duckdb

#endif  // GTEST_CTX_DB_DUCKDB_SCRATCH_H_
