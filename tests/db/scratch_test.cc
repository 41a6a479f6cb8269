#include <gmock/gmock.h>

#include "tests/db/shown.h"
#include "tests/support/test_database.h"

namespace gtest_ctx::db {
namespace {

TEST(Scratch, SaysWhichConstraintRefusedARowAndKeepsNothing) {
  for (const Engine engine : {Engine::kPostgres, Engine::kSqlite}) {
    const test::TestDatabase data(R"(
        CREATE TABLE t (low int UNIQUE, high int, twice int GENERATED ALWAYS AS (low * 2) STORED,
                        CONSTRAINT in_order CHECK (low < high));)",
                                  engine);
    const auto scratch = data.source().ScratchCopy();
    EXPECT_THAT(scratch->WritableColumns(*data.reader().catalogue().Find("t")),
                testing::ElementsAre("low", "high"));
    const auto broken = [&](const std::string& row) {
      const auto refusal = scratch->Try("INSERT INTO t (low, high) VALUES " + row);
      return refusal ? refusal->constraint : "none";
    };
    EXPECT_EQ(broken("(1, 2)"), "none");
    EXPECT_THAT(broken("(1, 3)"), testing::HasSubstr("low"));
    EXPECT_THAT(broken("(5, 4)"), testing::HasSubstr("low < high"));
    EXPECT_EQ(test::Shown(data.reader(), {"SELECT count(*) FROM t"}), "0");
  }
}

}  // namespace
}  // namespace gtest_ctx::db
