#ifndef GTEST_CTX_DB_SQLITE_SCRATCH_H_
#define GTEST_CTX_DB_SQLITE_SCRATCH_H_

#include <memory>

#include "db/scratch.h"
#include "db/sqlite/connection.h"

namespace gtest_ctx::db::sqlite {

// `copy` is an empty database that may be written to.
std::unique_ptr<Scratch> ScratchCopyOf(const Connection& original, Connection copy);

}  // namespace gtest_ctx::db::sqlite

#endif  // GTEST_CTX_DB_SQLITE_SCRATCH_H_
