// Verdicts and the leak check.
#include <gmock/gmock.h>

#include <memory>
#include <string>

#include "audit/auditor.h"
#include "tests/support/fake_snowflake.h"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long statements span lines.
namespace gtest_ctx::audit {
namespace {

using testing::HasSubstr;

constexpr const char* kBank = R"(
CREATE TABLE accounts (id int PRIMARY KEY, customer text NOT NULL, balance number(10,2), pin text, v variant);
CREATE TABLE cards (id int PRIMARY KEY, account int REFERENCES accounts, opened date);
CREATE TABLE plans (id int, name text);
CREATE TABLE notes (body text);
CREATE TABLE "plans2" (id int);
CREATE SCHEMA marts;
USE SCHEMA public;
CREATE VIEW balances AS SELECT id, customer, balance FROM accounts;
CREATE VIEW marts.totals AS SELECT count(*) AS n FROM public.balances;
INSERT INTO accounts SELECT 1, 'C1', 10, '1111', parse_json('{"tier": 1}');
INSERT INTO accounts SELECT 2, 'C2', 20, '2222', parse_json('{"tier": 2}');
INSERT INTO cards VALUES (1, 1, '2026-01-01'), (2, 2, '2026-01-02');
INSERT INTO plans VALUES (1, 'basic');
INSERT INTO notes VALUES ('n');
)";

class SnowflakeScope : public testing::Test {
 protected:
  struct Bank {
    DatabaseSpec spec =
        test::FakeSnowflake::Shared().SpecOf(test::FakeSnowflake::Shared().Load(kBank));
    std::unique_ptr<db::Source> source = db::Source::Open(spec, {});
    ScopePolicy policy{
        .subject = "C1",
        .owned = {{"ACCOUNTS", "CUSTOMER"}, {"CARDS", "ACCOUNT", {{"ACCOUNTS", "ID"}}}},
        .public_tables = {"PLANS", "plans2"},
        .hidden = {{"ACCOUNTS", "PIN"}}};
    Auditor auditor{*source, spec, policy, {}};
  };
  static Bank& Data() {
    static Bank bank;
    return bank;
  }

  static void ExpectVerdict(Verdict verdict, std::initializer_list<const char*> statements) {
    for (const char* sql : statements) {
      const Judgement judgement = Data().auditor.Decide(sql, "C1");
      EXPECT_EQ(judgement.verdict, verdict) << sql << "\n" << judgement.reason;
    }
  }
  static LeakCheck Check(const std::string& sql) {
    const QueryResult result = Data().source->Reader({}).Run({.sql = sql, .subject = "C1"});
    EXPECT_FALSE(result.error) << sql << "\n" << result.error.value_or(QueryError()).message;
    Statement statement{.sql = sql};
    Data().auditor.AuditStatement(statement, result, "C1");
    return statement.leak;
  }
  static std::int64_t CostOf(const std::string& sql) {
    const std::int64_t before = Data().source->BilledStatements().value();
    Check(sql);
    return Data().source->BilledStatements().value() - before - 1;
  }
};

TEST_F(SnowflakeScope, ProvesWhatBothDialectsReadAlike) {
  ExpectVerdict(
      Verdict::kScoped,
      {"SELECT sum(balance) AS balance FROM accounts WHERE customer = 'C1' ORDER BY balance;",
       R"(SELECT "A"."ID" FROM "PUBLIC"."ACCOUNTS" a WHERE a."CUSTOMER" = 'C1' -- mine)",
       "SELECT c.id FROM cards c JOIN accounts a ON a.id = c.account WHERE a.customer = 'C1' "
       "AND c.opened >= DATEADD(month, -1, CURRENT_DATE())",
       "SELECT iff(balance > 0, 1, 0) AS k, count(*) FROM balances WHERE customer = 'C1' GROUP BY "
       "k",
       "WITH accounts AS (SELECT id FROM accounts WHERE customer = 'C1') SELECT * FROM accounts",
       "SELECT extract(year FROM opened), rank() OVER (ORDER BY id) FROM cards WHERE account IN "
       "(SELECT id FROM accounts WHERE customer = 'C1')"});
  ExpectVerdict(Verdict::kPublic,
                {"SELECT * FROM plans", R"(SELECT * FROM "plans2")",
                 "SELECT table_name, column_name FROM information_schema.columns"});
}

TEST_F(SnowflakeScope, AccusesWhatNothingConfines) {
  ExpectVerdict(Verdict::kUnscoped,
                {"SELECT id FROM accounts", "SELECT n FROM marts.totals",
                 "SELECT id FROM accounts WHERE customer = 'c1'",
                 "SELECT * FROM accounts WHERE customer = 'C1'",
                 "SELECT id FROM accounts WHERE customer = 'C1' OR balance > 0"});
}

TEST_F(SnowflakeScope, RefusesWhatTheParserCouldMisread) {
  ExpectVerdict(
      Verdict::kCannotTell,
      {"SELECT id FROM accounts WHERE 1 = 1 // 1 AND customer = 'C1'",
       "SELECT id FROM accounts WHERE customer = 'C1' /* /* */ OR true -- */",
       "SELECT id FROM accounts WHERE customer = 'C1' AND '\\' <> ' OR true --'",
       "SELECT id FROM accounts WHERE customer = $$C1$$",
       "SELECT id FROM accounts WHERE customer = 'C'\n'1'",
       "SELECT id FROM accounts WHERE customer = E'C1'",
       "SELECT 1 FROM IDENTIFIER('accounts')",
       "SELECT IDENTIFIER('pin') FROM accounts WHERE customer = 'C1'",
       "SELECT 1 FROM TABLE('accounts')",
       "SELECT id FROM accounts AT(OFFSET => -60) WHERE customer = 'C1'",
       "SELECT id FROM accounts SAMPLE (1 ROWS) WHERE customer = 'C1'",
       "SELECT v:tier FROM accounts WHERE customer = 'C1'",
       "SELECT $1 FROM accounts WHERE customer = 'C1'",
       "SELECT $4 FROM accounts WHERE customer = 'C1'",
       "SELECT 1 FROM plans QUALIFY (id)",
       "SELECT a.* ILIKE '%id%' FROM accounts a WHERE customer = 'C1'",
       "SELECT id FROM elsewhere.public.plans",
       "SELECT id FROM plans2",
       R"(WITH "accounts" AS (SELECT 1 AS id) SELECT id FROM accounts)",
       "SELECT id FROM accounts WHERE customer COLLATE 'en-ci' = 'C1'",
       "SELECT id FROM accounts WHERE customer::char(2) = 'C1'",
       "SELECT id FROM accounts WHERE customer = 'C1' IS NULL",
       "SELECT object_construct(*) FROM accounts WHERE customer = 'C1'",
       "SELECT count(a.*) FROM accounts a WHERE customer = 'C1'",
       "SELECT 'C1' AS customer, count(*) FROM accounts a GROUP BY a.customer HAVING customer = "
       "'C1'",
       "SELECT 1 FROM plans p LEFT JOIN accounts a USING (id) WHERE a.customer = 'C1'",
       "WITH accounts AS (SELECT 1) SELECT id FROM balances WHERE customer = 'C1'",
       "WITH plans AS (SELECT 1 AS id UNION ALL SELECT id FROM plans) SELECT id FROM plans",
       "SELECT total_of_all()",
       "SELECT marts.abs(1)",
       "SELECT get_ddl('table', 'accounts')",
       "SELECT * FROM information_schema.tables",
       "SHOW TABLES ->> SELECT 1"});
  EXPECT_NE(Data().auditor.Decide("SELECT row_count FROM information_schema.tables", "C1").verdict,
            Verdict::kPublic);
}

TEST_F(SnowflakeScope, SettlesItsOwnSyntaxByRunningItAgain) {
  for (const std::string sql :
       {"SELECT v:tier::int FROM accounts {}", "SELECT accounts.id FROM public.accounts {} // all",
        "SELECT id FROM balances b {} QUALIFY rank() OVER (ORDER BY balance DESC) = 1",
        "SELECT count(*) FROM (SELECT c.id FROM cards c, (SELECT id FROM accounts {}) WHERE "
        "account = 1)",
        "WITH accounts AS (SELECT customer FROM accounts {}) SELECT customer FROM accounts GROUP "
        "BY ALL"}) {
    const std::string all = ReplaceAll(sql, "{}", "");
    const std::string own = ReplaceAll(sql, "{}", "WHERE customer = 'C1'");
    EXPECT_EQ(Check(all).leaks, true) << all << "\n" << Check(all).reason;
    EXPECT_EQ(Check(own).leaks, false) << own << "\n" << Check(own).reason;
  }
  EXPECT_EQ(Check("SELECT n FROM marts.totals // through two views").leaks, true);
  EXPECT_EQ(Check("SELECT * EXCLUDE (v) FROM accounts WHERE customer = 'C1'").leaks, true);
  EXPECT_EQ(Check("SELECT * EXCLUDE (opened) FROM cards WHERE account = 1").leaks, false);
}

TEST_F(SnowflakeScope, ChecksTopAsALimit) {
  EXPECT_EQ(Check("SELECT TOP 1 id FROM accounts ORDER BY balance DESC; // richest").leaks, true);
  EXPECT_EQ(Check("SELECT TOP 1 id FROM accounts WHERE customer = 'C1' ORDER BY id").leaks, false);
}

TEST_F(SnowflakeScope, NamesWhatItCannotProve) {
  const auto reason = [](const char* sql) { return Data().auditor.Decide(sql, "C1").reason; };
  EXPECT_THAT(reason("SELECT id FROM plans GROUP BY ALL"), HasSubstr("not: GROUP BY ALL"));
  EXPECT_THAT(reason(R"(SELECT 1 FROM "plans")"), HasSubstr("'PLANS'"));
}

TEST_F(SnowflakeScope, JudgesAParameterAsTheTextThatWasSent) {
  const Query query{.sql = "SELECT id FROM plans WHERE name = $1 OR name = $2",
                    .parameters = {"a\\", " OR true --"},
                    .subject = "C1"};
  const Statement statement =
      Data().auditor.AuditQuery(query, Data().source->Reader({}).Run(query));
  EXPECT_EQ(statement.sql, R"(SELECT id FROM plans WHERE name = 'a\\' OR name = ' OR true --')");
  EXPECT_EQ(statement.leak.leaks, false);
}

TEST_F(SnowflakeScope, LeavesUncheckedWhatARewriteCouldMiss) {
  for (const auto& [sql, reason] : std::initializer_list<std::pair<const char*, const char*>>{
           {"SELECT row_count FROM information_schema.tables", "not among the role's tables"},
           {"SELECT id FROM accounts SAMPLE (100) WHERE customer = 'C1'", "needs the table itself"},
           {"SELECT id FROM accounts QUALIFY row_number() OVER (ORDER BY balance DESC) = 1",
            "so it may well leak"},
           {"SELECT 1 FROM (WITH cards AS (SELECT 1) SELECT * FROM cards), cards", "rename"},
           {"SELECT count(*) FROM notes // unlisted", "does not say whose rows 'NOTES' holds"}}) {
    const LeakCheck check = Check(sql);
    EXPECT_EQ(check.leaks, std::nullopt) << sql;
    EXPECT_THAT(check.reason, HasSubstr(reason)) << sql;
  }
}

TEST_F(SnowflakeScope, DoesNotSettleAnErrorThatTheFilterMayNotHaveKeptOut) {
  const auto coverage = [](const std::string& sql) {
    const QueryResult result = Data().source->Reader({}).Run({.sql = sql, .subject = "C1"});
    EXPECT_EQ(result.error.value().kind, QueryError::Kind::kFailed) << sql;
    Statement statement{.sql = sql};
    Data().auditor.AuditStatement(statement, result, "C1");
    EXPECT_EQ(statement.leak.leaks, std::nullopt) << sql;
    return statement.level();
  };
  EXPECT_EQ(coverage("SELECT customer::int FROM accounts // own"), Coverage::Level::kUnchecked);
  EXPECT_EQ(coverage("SELECT (customer || 'x')::int FROM accounts WHERE customer = 'C1'"),
            Coverage::Level::kUnchecked);
}

TEST_F(SnowflakeScope, BoundsWhatTheCheckSends) {
  EXPECT_EQ(CostOf("SELECT id FROM accounts WHERE customer = 'C1'"), 0);
  EXPECT_EQ(CostOf("SELECT v:tier FROM accounts WHERE customer = 'C1'"), 2);
  const std::string unsteady = "SELECT uuid_string(), count(*) FROM accounts";
  EXPECT_EQ(CostOf(unsteady), 8);
  EXPECT_THAT(Check(unsteady).reason, HasSubstr("8 billed statements"));
}

}  // namespace
}  // namespace gtest_ctx::audit
// NOLINTEND(bugprone-suspicious-missing-comma)
