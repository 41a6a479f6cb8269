// What the judge clears gives the same result without the other subjects' rows, and whatever the
// hidden columns hold.
//
// GTEST_CTX_SCOPE_STATEMENTS sets how many statements are tried on each engine, and
// GTEST_CTX_SCOPE_SEED the number of the first.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/environment.h"
#include "gtest_ctx/names.h"
#include "scope/judge.h"
#include "sql/sqlite_tokens.h"
#include "tests/scope/random_database.h"
#include "tests/scope/random_statement.h"
#include "tests/support/test_database.h"
#include "types/dialect.h"

namespace gtest_ctx::scope {
namespace {

constexpr std::uint32_t kStatementsPerDatabase = 250;

std::uint32_t NumberFrom(const std::string& variable, std::uint32_t otherwise) {
  const std::string value = Environment(variable);
  return value.empty() ? otherwise : static_cast<std::uint32_t>(std::stoul(value));
}

DatabaseSpec RandomSpec(Engine engine) {
  DatabaseSpec spec = test::TestDatabase::SpecFor(engine);
  if (engine == Engine::kPostgres) spec.settings = {{"app.owner", "{subject}"}, {"jit", "off"}};
  return spec;
}

std::optional<std::vector<Row>> SortedRows(const test::TestDatabase& data, const std::string& sql) {
  QueryResult result = data.reader().Run({.sql = sql, .subject = "1"});
  if (result.error) return std::nullopt;
  std::ranges::sort(result.data.rows);
  return std::move(result.data.rows);
}

std::string Printed(const std::optional<std::vector<Row>>& rows) {
  if (!rows) return "an error";
  std::string text;
  for (const Row& row : *rows) {
    for (const Value& value : row) text += (value.is_null() ? "NULL" : value.text) + " ";
    text += "; ";
  }
  return text;
}

bool HasEmptyList(const std::string& sql) {
  std::string words;
  for (const sql::Token& token : sql::ScanSqlite(sql).value_or(std::vector<sql::Token>())) {
    words += token.text;
  }
  return words.find("IN()") != std::string::npos;
}

class RandomCase {
 public:
  RandomCase(std::uint32_t seed, Engine engine)
      : engine_(engine),
        made_(seed, engine),
        everyone_(made_.everyone, RandomSpec(engine)),
        alone_(made_.alone, RandomSpec(engine)),
        judge_(everyone_.reader(), made_.policy, everyone_.spec().settings) {}

  // Returns what became of the statement.
  std::string Try(std::uint32_t seed) const {
    const std::string sql = test::RandomStatement(seed, engine_, made_.policy);
    const Judgement judgement = judge_.Decide(sql, "1");
    const bool cleared =
        judgement.verdict == Verdict::kScoped || judgement.verdict == Verdict::kPublic;
    // A few of these are run too, to show that the databases can tell.
    if (judgement.verdict == Verdict::kUnscoped && seed % 20 != 0) return "unscoped, not tried";
    const std::optional<std::vector<Row>> rows = SortedRows(everyone_, sql);
    if (!rows) return "refused by the engine";
    const std::optional<std::vector<Row>> alone = SortedRows(alone_, sql);
    const bool changes = rows != alone;
    // SQLite drops `a AND b IN ()` unread, so it may run although `a` is invalid.
    const bool may_be_invalid = engine_ == Engine::kSqlite && HasEmptyList(sql);
    if ((cleared && changes) || (judgement.verdict == Verdict::kRejected && !may_be_invalid)) {
      ADD_FAILURE() << Name(judgement.verdict) << " (" << judgement.reason << "): " << sql
                    << Rules() << "\nWith everyone's rows: " << Printed(rows)
                    << "\nAlone: " << Printed(alone)
                    << "\nRerun: GTEST_CTX_SCOPE_STATEMENTS=1 GTEST_CTX_SCOPE_SEED=" << seed;
    }
    if (cleared && rows->empty()) return "cleared, no rows";
    if (cleared)
      return ReadsUnderRule(sql) ? "cleared under a rule, with rows" : "cleared, with rows";
    return fmt::format("{}, {}", Name(judgement.verdict), changes ? "changed" : "unchanged");
  }

 private:
  bool ReadsUnderRule(const std::string& sql) const {
    return std::ranges::any_of(made_.policy.owned, [&](const OwnedTable& rule) {
      return !rule.condition.empty() && sql.find(" " + rule.table + " ") != std::string::npos;
    });
  }

  std::string Rules() const {
    std::string text =
        made_.policy.trusts_all_keys ? "\nAll keys are trusted, and vault.account." : "";
    for (const TableColumn& hidden : made_.policy.hidden) text += "\nHidden in " + hidden.table;
    for (const OwnedTable& rule : made_.policy.owned) {
      text += fmt::format("\n{}: {}{}", rule.table, rule.column, rule.condition);
    }
    return text;
  }

  Engine engine_;
  test::RandomDatabase made_;
  test::TestDatabase everyone_;
  test::TestDatabase alone_;
  Judge judge_;
};

class ScopeProperty : public testing::TestWithParam<Engine> {};

TEST_P(ScopeProperty, AClearedStatementIgnoresOtherSubjectsRows) {
  const std::uint32_t first = NumberFrom("GTEST_CTX_SCOPE_SEED", 0);
  const std::uint32_t count = NumberFrom("GTEST_CTX_SCOPE_STATEMENTS", 1000);
  std::optional<RandomCase> random_case;
  std::map<std::string, std::uint32_t> outcomes;
  for (std::uint32_t seed = first; seed < first + count; ++seed) {
    if (!random_case || seed % kStatementsPerDatabase == 0) {
      random_case.emplace(seed / kStatementsPerDatabase, GetParam());
    }
    ++outcomes[random_case->Try(seed)];
  }
  for (const auto& [outcome, times] : outcomes) fmt::print("{:>7} {}\n", times, outcome);

  // Otherwise the test would pass for want of trying.
  if (count < 1000) return;
  EXPECT_GT(outcomes["cleared, with rows"], count / 15);
  EXPECT_GT(outcomes["cleared under a rule, with rows"], count / 100);
  EXPECT_GT(outcomes["unscoped, changed"], outcomes["unscoped, unchanged"] / 2);
}

INSTANTIATE_TEST_SUITE_P(Engines, ScopeProperty,
                         testing::Values(Engine::kPostgres, Engine::kSqlite, Engine::kDuckDb),
                         [](const auto& engine) {
                           return std::string(DialectOf(engine.param).key);
                         });

}  // namespace
}  // namespace gtest_ctx::scope
