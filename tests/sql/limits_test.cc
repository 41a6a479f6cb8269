#include "sql/limits.h"

#include <gmock/gmock.h>

#include <string>
#include <thread>

#include "sql/parse.h"
#include "sql/statement.h"
#include "tests/support/deep_statements.h"

namespace gtest_ctx::sql {
namespace {

using ::testing::HasSubstr;
using ::testing::Optional;

TEST(Limits, RefuseEveryWayOfNestingTooDeep) {
  for (const std::string& sql : DeepStatements(kMaxStatementDepth + 1)) {
    EXPECT_THAT(Refusal(sql), Optional(HasSubstr("levels deep"))) << sql.substr(0, 60);
  }
}

TEST(Limits, RefuseALongStatement) {
  EXPECT_THAT(Refusal("SELECT 1" + std::string(kMaxStatementBytes, ' ')),
              Optional(HasSubstr("the limit is 262,144")));
}

TEST(Limits, LeaveRoomOnAWorkersStack) {
  std::thread([] {
    for (const std::string& sql : DeepStatements(kMaxStatementDepth - 2)) {
      EXPECT_EQ(Parse(sql).status == Parsed::Status::kRead, !PastLimits(sql)) << sql.substr(0, 60);
    }
  }).join();
}

TEST(Limits, DoNotCountWhatIsFlat) {
  for (const std::string& sql : {"SELECT 1 WHERE a IN (0" + Repeated(",-1", 5000) + ")",
                                 "SELECT 1 WHERE a" + Repeated(" OR (a = 1) AND b < 2", 5000),
                                 "SELECT CASE" + Repeated(" WHEN a = 1 THEN -1", 5000) + " END"}) {
    EXPECT_EQ(PastLimits(sql), std::nullopt) << sql.substr(0, 60);
  }
}

}  // namespace
}  // namespace gtest_ctx::sql
