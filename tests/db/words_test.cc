#include "db/words.h"

#include <gtest/gtest.h>

namespace gtest_ctx::db {
namespace {

TEST(Words, FindsAWriteBehindExplainAnalyzeOrPrepare) {
  for (const char* sql :
       {"EXPLAIN ANALYZE UPDATE t SET a = 1", "EXPLAIN ANALYSE VERBOSE UPDATE t SET a = 1",
        "EXPLAIN (ANALYZE) UPDATE t SET a = 1", "EXPLAIN ANALYZE CREATE TABLE u AS SELECT 1",
        "PREPARE p (int) AS UPDATE t SET a = $1", "COMMENT ON TABLE t IS 'x'"}) {
    EXPECT_TRUE(TriesToWrite(sql, Engine::kPostgres)) << sql;
  }
}

TEST(Words, TakesNoReadForAWrite) {
  for (const char* sql : {"EXPLAIN ANALYZE SELECT 1", "EXPLAIN UPDATE t SET a = 1",
                          "PREPARE p AS SELECT a AS refresh FROM t FOR UPDATE",
                          "SELECT a AS update, b AS set FROM t JOIN comment ON true"}) {
    EXPECT_FALSE(TriesToWrite(sql, Engine::kPostgres)) << sql;
  }
}

}  // namespace
}  // namespace gtest_ctx::db
