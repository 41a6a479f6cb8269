// Copies some of the rows of a server that is not ours into the private server.
#ifndef GTEST_CTX_DB_POSTGRES_MIRROR_H_
#define GTEST_CTX_DB_POSTGRES_MIRROR_H_

#include <string>

#include "db/postgres/reader.h"
#include "db/postgres/url.h"
#include "db/source.h"

namespace gtest_ctx::db::postgres {

struct MirrorSource {
  const std::string& url;
  const Catalogue& catalogue;
  const Session& session;
};

// The schema comes from pg_dump and the rows from one snapshot, so SELECT rights are enough. The
// copy's reader sees `visible`. Throws BadInput when it cannot be made.
Copy Mirror(const MirrorSource& original, Selection selection, const Catalogue& visible);

}  // namespace gtest_ctx::db::postgres

#endif  // GTEST_CTX_DB_POSTGRES_MIRROR_H_
