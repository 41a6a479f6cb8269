#ifndef GTEST_CTX_DB_POSTGRES_SCRATCH_H_
#define GTEST_CTX_DB_POSTGRES_SCRATCH_H_

#include <memory>

#include "db/postgres/server.h"
#include "db/scratch.h"

namespace gtest_ctx::db::postgres {

// REQUIRES: nobody is connected to `original`.
std::unique_ptr<Scratch> ScratchCopyOf(const PrivateDatabase& original);

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_SCRATCH_H_
