// Statements in a session whose role, search path and settings are known.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tests/scope/judge_fixture.h"

namespace gtest_ctx::scope {
namespace {

const Judge& Billing() {
  static const test::JudgeFixture kFixture(
      R"(
      CREATE ROLE clerk; CREATE ROLE junior IN ROLE clerk; CREATE ROLE boss BYPASSRLS;
      CREATE ROLE maker; CREATE ROLE "7";
      CREATE TABLE plans (id int);
      CREATE TABLE bills (id int, org int NOT NULL, code text, paid bool);
      CREATE TABLE guarded (org int NOT NULL);
      CREATE TABLE fails_open (org int NOT NULL);
      CREATE TABLE by_role (org int NOT NULL);
      CREATE SCHEMA other;
      CREATE TABLE other.plans (org int NOT NULL);
      ALTER TABLE guarded ENABLE ROW LEVEL SECURITY, OWNER TO maker;
      ALTER TABLE fails_open ENABLE ROW LEVEL SECURITY;
      ALTER TABLE by_role ENABLE ROW LEVEL SECURITY;
      CREATE POLICY p ON guarded USING (org = current_setting('app.org')::int);
      CREATE POLICY q ON guarded TO clerk USING (current_setting('app.desk', true) = 'front');
      CREATE POLICY p ON fails_open
        USING (org = coalesce(current_setting('app.org', true)::int, org));
      CREATE POLICY p ON by_role USING (org::text = current_user);
      CREATE FUNCTION plan_count() RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FROM plans';
      CREATE VIEW plan_names AS TABLE plans;
      CREATE VIEW plan_total AS SELECT plan_count();)",
      {.subject = "7",
       .owned = {{"bills", "org"},
                 {"guarded", "org"},
                 {"fails_open", "org"},
                 {"by_role", "org"},
                 {"other.plans", "org"}},
       .public_tables = {"plans"}},
      [] {
        DatabaseSpec spec;
        spec.settings = {{"app.org", "{subject}"}};
        return spec;
      }());
  return kFixture.judge();
}

Ruling RulingIn(SessionState state, std::string_view sql) {
  if (state.search_path.empty()) state.search_path = {"pg_catalog", "public"};
  return Billing().Decide(sql, "7", state);
}

std::string_view VerdictIn(SessionState state, std::string_view sql) {
  return Name(RulingIn(std::move(state), sql).verdict);
}

TEST(ScopeJudgeInSession, UsesItsSettingsAndNotTheSuites) {
  for (const char* sql : {"TABLE guarded", "TABLE fails_open"}) {
    EXPECT_EQ(VerdictIn({.settings = {{"App.Org", "7"}}}, sql), "scoped");
    EXPECT_EQ(VerdictIn({.settings = {{"app.org", "8"}}}, sql), "unscoped");
    EXPECT_EQ(VerdictIn({.settings = {{"app.org", ""}}}, sql), "unscoped");
    EXPECT_EQ(VerdictIn({}, sql), "unscoped");
  }
  // Nobody asked about this one, so it may be set.
  EXPECT_EQ(VerdictIn({}, "SELECT 1 FROM bills WHERE org = 7 OR current_setting('a.b') = 'x'"),
            "unscoped");
  EXPECT_THAT(Billing().SettingNames(), testing::IsSupersetOf({"app.org", "app.desk"}));
}

TEST(ScopeJudgeInSession, UsesThePoliciesOfItsRole) {
  const auto as = [](const char* role, const char* desk, const char* sql = "TABLE guarded") {
    return VerdictIn({.role = role, .settings = {{"app.org", "7"}, {"app.desk", desk}}}, sql);
  };
  EXPECT_EQ(as("", "front"), "scoped");
  EXPECT_EQ(as("clerk", "back"), "scoped");
  EXPECT_EQ(as("clerk", "front"), "unscoped");
  EXPECT_EQ(as("junior", "front"), "unscoped");
  EXPECT_EQ(as("boss", ""), "unscoped");
  EXPECT_EQ(as("maker", ""), "unscoped");
  EXPECT_EQ(as("newcomer", ""), "cannot_tell");
  EXPECT_EQ(as("newcomer", "", "SELECT 1"), "public");
  EXPECT_EQ(as("7", "", "TABLE by_role"), "scoped");
  EXPECT_EQ(as("clerk", "", "TABLE by_role"), "unscoped");
}

TEST(ScopeJudgeInSession, LooksAlongItsSearchPath) {
  const SessionState moved{.search_path = {"pg_catalog", "other", "public"}};
  EXPECT_EQ(VerdictIn({}, "TABLE plans"), "public");
  EXPECT_EQ(VerdictIn(moved, "TABLE plans"), "unscoped");
  EXPECT_EQ(VerdictIn(moved, "TABLE plan_names"), "public");
  EXPECT_EQ(VerdictIn({}, "TABLE plan_total"), "public");
  EXPECT_EQ(VerdictIn(moved, "TABLE plan_total"), "unscoped");
  EXPECT_EQ(VerdictIn({.search_path = {"pg_temp_3", "public"}}, "TABLE plans"), "cannot_tell");
}

TEST(ScopeJudgeInSession, ReadsBoundValuesWrittenAsTypedLiterals) {
  const std::vector<test::ExpectedVerdict> cases = {
      {"scoped", "org = '7'"},
      {"scoped", "org = CAST('7' AS smallint)"},
      {"scoped", "org = CAST('7' AS bigint) LIMIT CAST('5' AS bigint)"},
      {"scoped", "org = CAST('7' AS numeric)"},
      {"scoped", "org = CAST('07' AS character varying)::int"},
      {"scoped", "org = 7 OR CAST('f' AS boolean)"},
      {"scoped", "org = 7 OR org = CAST(NULL AS integer)"},
      {"scoped", "org = CAST('7' AS integer) OR CAST('7' AS integer) IS NULL"},
      {"scoped", R"(org = ANY ('{"7",NULL}'))"},
      {"scoped", "org = ANY (CAST('{7, 7}' AS integer[]))"},
      {"scoped", "org = ANY (CAST('{7}' AS bigint[])::int[])"},
      {"scoped", R"(org::text = ANY (CAST('{"\7"}' AS text[])))"},
      {"scoped", "org = ANY (CAST('{}' AS integer[]))"},
      {"scoped",
       "id IN (SELECT id FROM (TABLE bills OFFSET CAST('0' AS bigint)) b WHERE org = 7) "
       "AND org = 7"},
      {"unscoped", "org = CAST('8' AS integer)"},
      {"unscoped", "org = CAST('7' AS real)"},
      {"unscoped", "org = CAST(NULL AS integer) OR CAST(NULL AS integer) IS NULL"},
      {"unscoped", "org = 7 OR CAST('t' AS boolean)"},
      {"unscoped", "org = ANY (CAST('{7,8}' AS integer[]))"},
      {"unscoped", "org = ANY (CAST('{{7},{8}}' AS integer[]))"},
      {"unscoped", R"(org::text = ANY (CAST('{"7\",\"7"}' AS text[])))"},
      {"unscoped", "org = ALL (CAST('{}' AS integer[]))"},
      {"cannot_tell", "org = $1"},
  };
  for (const test::ExpectedVerdict& test : cases) {
    EXPECT_EQ(VerdictIn({}, "SELECT id FROM bills WHERE " + test.sql), test.verdict) << test.sql;
  }
}

TEST(ScopeJudgeInSession, TellsHousekeepingFromReads) {
  for (const char* sql :
       {"", "-- ping", "SELECT 1", "BEGIN READ ONLY", "SAVEPOINT s", "SHOW ALL", "DEALLOCATE ALL",
        "CLOSE ALL", "SELECT relname FROM pg_class", "SET app.org = 8", "SET LOCAL ROLE boss",
        "RESET ALL", "DISCARD ALL", "COMMIT", "ROLLBACK TO s",
        "SELECT set_config('jit', 'off', false)",
        "SELECT set_config(CAST('app.org' AS text), '1', true), set_config('role', 'x', true)",
        "SELECT set_config('app.org', CAST('1' AS character varying), CAST('t' AS boolean))"}) {
    EXPECT_TRUE(RulingIn({}, sql).is_housekeeping) << sql;
  }
  for (const char* sql : {"TABLE plans", "TABLE bills", "SELECT plan_count()", "TABLE pg_stats"}) {
    EXPECT_FALSE(RulingIn({}, sql).is_housekeeping) << sql;
  }
  for (const char* sql : {"EXECUTE p", "FETCH ALL c", "EXPLAIN TABLE bills", "DO 'BEGIN END'",
                          "COPY bills TO '/tmp/x'", "COMMIT PREPARED 'x'",
                          "SELECT set_config('search_path', 'other', true), plan_count()"}) {
    const Ruling ruling = RulingIn({}, sql);
    EXPECT_EQ(ruling.verdict, Verdict::kCannotTell) << sql;
    EXPECT_FALSE(ruling.is_housekeeping) << sql;
  }
  EXPECT_EQ(VerdictIn({.settings = {{"app.org", "7"}}},
                      "SELECT set_config('app.org', '8', true), * FROM guarded"),
            "unscoped");
  EXPECT_EQ(VerdictIn({}, "BEGIN; TABLE bills"), "rejected");
}

TEST(ScopeJudgeInSession, DoubtsTextThatTheSessionReadsOtherwise) {
  EXPECT_EQ(VerdictIn({.settings = {{"standard_conforming_strings", "off"}}}, R"(SELECT '\')"),
            "cannot_tell");
  EXPECT_EQ(VerdictIn({.settings = {{"client_encoding", "SJIS"}}}, "SELECT 'é'"), "cannot_tell");
  EXPECT_EQ(VerdictIn({.settings = {{"client_encoding", "UTF8"}}}, "SELECT 'é'"), "public");
}

TEST(ScopeJudgeOutOfSession, ClearsOnlyCommandsThatNoProofRestsOn) {
  for (const char* sql : {"SHOW search_path", "SET TIME ZONE 'UTC'", "SET statement_timeout = 5",
                          "SET TRANSACTION READ ONLY", "BEGIN"}) {
    EXPECT_EQ(Billing().Decide(sql, "7").verdict, Verdict::kPublic) << sql;
  }
  for (const char* sql : {"", "SET ROLE boss", "SET app.org = 8", "SET search_path = other",
                          "RESET ALL", "SHOW jit; TABLE bills"}) {
    EXPECT_EQ(Billing().Decide(sql, "7").verdict, Verdict::kRejected) << sql;
  }
}

}  // namespace
}  // namespace gtest_ctx::scope
