#include <gmock/gmock.h>

#include <array>
#include <string>

#include "db/postgres/connection.h"
#include "tests/db/shown.h"
#include "tests/support/test_database.h"

namespace gtest_ctx::db {
namespace {

using testing::ElementsAre;

std::vector<std::string> SqlOf(const WatchedLogin& login) {
  std::vector<std::string> texts;
  for (const LoggedStatement& statement : login.Statements()) texts.push_back(statement.sql);
  return texts;
}

TEST(WatchedLogin, ReportsEveryQueryHoweverItWasSent) {
  const test::TestDatabase data("CREATE TABLE t (a text, b int); CREATE TABLE hidden ()");
  const auto login = data.source().Watch({"t"});
  const auto other = data.source().Watch({"t"});
  postgres::Connection(other->url()).Execute("SELECT 'other'");
  data.reader({"t"}).Run({"SELECT 'ours'"});

  postgres::Connection agent(login->url());
  EXPECT_TRUE(postgres::IsError(agent.Try("SET log_statement = none")));
  EXPECT_TRUE(postgres::IsError(agent.Try("TABLE hidden")));
  agent.Execute(
      "BEGIN; SELECT 'two\n\tlines'; DECLARE c CURSOR FOR SELECT b FROM t; FETCH c; COMMIT");
  const std::array<const char*, 3> values = {"it's, $2 = '\n", "7", nullptr};
  const postgres::Reply bound(PQexecParams(agent.get(),
                                           "SELECT '$1' FROM t WHERE a = $1 AND b IN ($2, $3)", 3,
                                           nullptr, values.data(), nullptr, nullptr, 0));
  agent.Execute("PREPARE p (int) AS SELECT a FROM t WHERE b = $1; EXECUTE p (1 + abs(2))");
  agent.Try("COPY t (a) TO STDOUT");

  EXPECT_THAT(SqlOf(*login),
              ElementsAre("TABLE hidden", "SELECT 'two\n\tlines'", "SELECT b FROM t",
                          "SELECT '$1' FROM t WHERE a = 'it''s, $2 = ''\n' AND b IN ('7', NULL)",
                          "SELECT a FROM t WHERE b = (1 + abs(2))", "SELECT a FROM t"));
  EXPECT_THAT(SqlOf(*other), ElementsAre("SELECT 'other'"));
}

TEST(WatchedLogin, KeepsAChangeOfSubjectWithTheQueriesThatItAffects) {
  DatabaseSpec spec;
  spec.settings = {{"app.tenant", "{subject}"}};
  const test::TestDatabase data(R"(
      CREATE TABLE t (tenant text); INSERT INTO t VALUES ('a'), ('b');
      ALTER TABLE t ENABLE ROW LEVEL SECURITY;
      CREATE POLICY own ON t USING (tenant = current_setting('app.tenant'));)",
                                spec);
  const auto login = data.source().Watch({}, "a");
  postgres::Connection agent(login->url());
  std::vector<std::string> seen;
  for (const std::string change :
       {"", "SET app.tenant = 'b'", "RESET ALL", "BEGIN; SET LOCAL app.tenant TO b", "COMMIT",
        "SELECT set_config('app.tenant', 'b', false)", "SET app.tenant = 'a'"}) {
    seen.push_back(agent.Execute(change + "; SELECT max(tenant) FROM t")[0][0]);
  }
  std::vector<std::string> replayed;
  for (const std::string& sql : SqlOf(*login))
    replayed.push_back(test::Shown(data.reader(), {.sql = sql, .subject = "a"}));
  EXPECT_THAT(seen, ElementsAre("a", "b", "a", "b", "a", "b", "a"));
  EXPECT_EQ(replayed, seen);
}

}  // namespace
}  // namespace gtest_ctx::db
