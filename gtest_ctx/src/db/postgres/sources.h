// The two kinds of PostgreSQL database that a suite can have.
#ifndef GTEST_CTX_DB_POSTGRES_SOURCES_H_
#define GTEST_CTX_DB_POSTGRES_SOURCES_H_

#include <memory>

#include "db/source.h"

namespace gtest_ctx::db::postgres {

// Made by the suite's setup, on the private server.
std::unique_ptr<Source> OpenPrivate(const DatabaseSpec& spec, const SourceOptions& options);

// Someone else's, which is never written to.
std::unique_ptr<Source> OpenUrl(const DatabaseSpec& spec, const SourceOptions& options);

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_SOURCES_H_
