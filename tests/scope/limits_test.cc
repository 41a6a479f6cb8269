#include "sql/limits.h"

#include <gtest/gtest.h>

#include <future>
#include <string>

#include "base/text.h"
#include "tests/scope/corpus.h"
#include "tests/scope/large_statements.h"
#include "tests/support/deep_statements.h"

namespace gtest_ctx::scope {
namespace {

constexpr const char* kTooDeep = "it nests too deeply to be analysed";

Judgement OnWorker(const std::string& sql) {
  static const test::Corpus kBank("scope");
  return std::async(std::launch::async, [&] { return kBank.Decide(sql); }).get();
}

TEST(ScopeLimits, SurvivesTheDeepestStatementOfEachShape) {
  for (std::size_t shape = 0; shape < DeepStatements(1).size(); ++shape) {
    const auto statement = [&](int levels) {
      return ReplaceAll(DeepStatements(levels)[shape], "FROM t", "FROM merchants");
    };
    SCOPED_TRACE(statement(2));
    int levels = 0;
    for (int step = 512; step > 0; step /= 2) {
      if (!sql::PastLimits(statement(levels + step))) levels += step;
    }
    if (const Judgement deepest = OnWorker(statement(levels)); deepest.reason != kTooDeep) {
      EXPECT_EQ(deepest.verdict, OnWorker(statement(1)).verdict) << deepest.reason;
    }
    EXPECT_EQ(OnWorker(statement(levels + 1)).verdict, Verdict::kRejected);
  }
}

TEST(ScopeLimits, DecidesLargeStatements) {
  for (const std::string& sql :
       {test::DoublingCommonTables(500), test::ManyAlternatives(1000), test::ManyBranches(900),
        test::ManyLeftJoins(900), test::ManySubqueries(500)}) {
    const Judgement judgement = OnWorker(sql);
    EXPECT_EQ(judgement.verdict, Verdict::kScoped) << Excerpt(sql) << ": " << judgement.reason;
    EXPECT_EQ(OnWorker(ReplaceAll(sql, "CUST001", "CUST002")).verdict, Verdict::kUnscoped);
  }
}

// Their depth is not in their text, so the parser's limit does not stop them.
TEST(ScopeLimits, GivesUpOnChainsThatWouldExhaustTheStack) {
  const std::string backwards =
      "WITH c0 AS (TABLE accounts)" + test::Numbered(",c{0} AS(TABLE c{1})", 2000) + " TABLE c2000";
  const std::string forwards = "WITH RECURSIVE " + test::Numbered("c{1} AS(TABLE c{0}),", 2000) +
                               "c2000 AS (TABLE accounts) TABLE c0";
  for (const std::string& sql : {backwards, forwards}) {
    const Judgement judgement = OnWorker(sql);
    EXPECT_EQ(judgement.verdict, Verdict::kCannotTell);
    EXPECT_EQ(judgement.reason, kTooDeep);
  }
}

TEST(ScopeLimits, GivesUpOnColumnsThatDoubleAtEachStep) {
  const Judgement judgement =
      OnWorker("WITH c0 AS (SELECT 1)" + test::Numbered(", c{0} AS (SELECT *, * FROM c{1})", 60) +
               " SELECT 1");
  EXPECT_EQ(judgement.verdict, Verdict::kCannotTell) << judgement.reason;
}

}  // namespace
}  // namespace gtest_ctx::scope
