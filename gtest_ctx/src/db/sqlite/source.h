#ifndef GTEST_CTX_DB_SQLITE_SOURCE_H_
#define GTEST_CTX_DB_SQLITE_SOURCE_H_

#include <memory>

#include "db/source.h"

namespace gtest_ctx::db::sqlite {

// The suite's `file`, which is never written to, or a private one made by its setup.
std::unique_ptr<Source> OpenSource(const DatabaseSpec& spec, const SourceOptions& options);

}  // namespace gtest_ctx::db::sqlite

#endif  // GTEST_CTX_DB_SQLITE_SOURCE_H_
