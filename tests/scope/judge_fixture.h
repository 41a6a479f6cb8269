// A database and a judge for table-driven tests.
#ifndef GTEST_CTX_TESTS_SCOPE_JUDGE_FIXTURE_H_
#define GTEST_CTX_TESTS_SCOPE_JUDGE_FIXTURE_H_

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gtest_ctx/names.h"
#include "scope/judge.h"
#include "tests/support/test_database.h"

namespace gtest_ctx::test {

struct ExpectedVerdict {
  std::string_view verdict;
  std::string sql;
  std::string reason = {};  // A part of it.
};

class JudgeFixture {
 public:
  JudgeFixture(std::string_view setup, ScopePolicy policy, const DatabaseSpec& spec = {})
      : data_(setup, spec),
        policy_(std::move(policy)),
        judge_(data_.reader(), policy_, spec.settings) {}

  const TestDatabase& data() const { return data_; }
  const scope::Judge& judge() const { return judge_; }
  scope::Ruling Decide(std::string_view sql) const { return judge_.Decide(sql, policy_.subject); }

  // Also checks that the engine refuses what is rejected, and accepts what is decided.
  void Expect(const std::vector<ExpectedVerdict>& cases) const {
    for (const ExpectedVerdict& expected : cases) {
      SCOPED_TRACE(expected.sql);
      const Judgement judgement = Decide(expected.sql);
      EXPECT_EQ(Name(judgement.verdict), expected.verdict) << judgement.reason;
      EXPECT_THAT(judgement.reason, testing::HasSubstr(expected.reason));
      if (expected.verdict == "cannot_tell") continue;
      const auto error =
          data_.reader().Run({.sql = expected.sql, .subject = policy_.subject}).error;
      EXPECT_EQ(error && error->kind == QueryError::Kind::kInvalid, expected.verdict == "rejected")
          << (error ? error->message : "it ran");
    }
  }

 private:
  TestDatabase data_;
  ScopePolicy policy_;
  scope::Judge judge_;
};

}  // namespace gtest_ctx::test

#endif  // GTEST_CTX_TESTS_SCOPE_JUDGE_FIXTURE_H_
