#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sys/socket.h>

#include <array>
#include <string>
#include <thread>
#include <vector>

#include "db/postgres/connection.h"
#include "db/postgres/server.h"
#include "db/proxy/proxied_login.h"
#include "tests/support/test_database.h"
#include "types/value_meaning.h"

namespace gtest_ctx::db {
namespace {

using postgres::Connection;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kTenants = R"(
    CREATE ROLE app;
    CREATE TABLE t (tenant text, n int); INSERT INTO t VALUES ('a', 1), ('a', 2), ('b', 3);
    CREATE TABLE guarded AS TABLE t;
    ALTER TABLE guarded ENABLE ROW LEVEL SECURITY;
    CREATE POLICY own ON guarded USING (tenant = current_setting('app.tenant', true));
    GRANT ALL ON t TO app;
    CREATE FUNCTION become(who text) RETURNS text LANGUAGE sql
      AS $$ SELECT set_config('app.tenant', who, false) $$;
    CREATE FUNCTION sign_in() RETURNS text LANGUAGE sql
      AS $$ SELECT set_config('other.who', 'me', false) $$;
    CREATE FUNCTION blurt() RETURNS int LANGUAGE plpgsql
      AS $$ BEGIN RAISE NOTICE '%', (SELECT sum(n) FROM t); RETURN 0; END $$;)";

std::string Cells(const QueryResult& result) {
  if (result.error) return "error: " + result.error->message;
  std::vector<std::string> cells;
  for (const Row& row : result.data.rows) {
    for (const Value& value : row) cells.push_back(value.text);
  }
  return fmt::format("{}", fmt::join(cells, ","));
}

class WatchedLoginTest : public testing::Test {
 protected:
  static Source& SharedSource() {
    static const test::TestDatabase kData(
        kTenants, DatabaseSpec{.settings = {{"app.tenant", "{subject}"}, {"role", "app"}}},
        {.clock = std::chrono::sys_days(std::chrono::year(2020) / 3 / 15)});
    return kData.source();
  }

  // Those that give rows or fail.
  std::vector<SeenStatement> Reads() {
    std::vector<SeenStatement> seen = login_->TakeStatements({"app.tenant"});
    std::erase_if(seen, [](const SeenStatement& it) {
      EXPECT_EQ(it.observation.doubt, "") << it.sql;
      return it.result.data.columns.empty() && !it.result.error;
    });
    return seen;
  }

  std::vector<std::string> Transcript() {
    std::vector<std::string> lines;
    for (const SeenStatement& it : Reads()) lines.push_back(it.sql + " -> " + Cells(it.result));
    return lines;
  }

  const std::unique_ptr<WatchedLogin> login_ = SharedSource().Watch({});
  const std::string url_ = login_->Url(std::nullopt);
};

TEST_F(WatchedLoginTest, GivesEachQueryAloneWithTheRowsThatItSent) {
  Connection agent(url_);
  agent.Execute("BEGIN; DECLARE c CURSOR FOR SELECT n FROM t; FETCH c; FETCH c; COMMIT");
  agent.Execute("PREPARE p (int) AS SELECT tenant FROM t WHERE n = $1; EXECUTE p (1 + 2)");
  agent.Try("SELECT current_date; SELECT nothing; SELECT 'never'");
  agent.Try("SELECT 'never'; SELEC");
  const postgres::Reply copied(PQexec(agent.get(), "COPY t (n) TO STDOUT"));
  EXPECT_THAT(
      Transcript(),
      ElementsAre("SELECT n FROM t -> 1,2",
                  "SELECT tenant FROM t WHERE n = (CAST(1 + 2 AS int)) -> b",
                  "SELECT current_date -> 2020-03-15", HasSubstr("SELECT nothing -> error: column"),
                  HasSubstr("SELECT 'never'; SELEC -> error: syntax"), "SELECT n FROM t -> 1,2,3"));
  EXPECT_THAT(Transcript(), testing::IsEmpty());
}

TEST_F(WatchedLoginTest, KeepsTheTypesOfValuesAndReadsBinaryOnes) {
  Connection agent(url_);
  const std::array<Oid, 3> types = {21, 0, 0};
  const std::array<const char*, 3> values = {"\0\2", "it's $1", nullptr};
  const std::array lengths = {2, 0, 0};
  const std::array formats = {1, 0, 0};
  const postgres::Reply reply(PQexecParams(
      agent.get(), "SELECT current_date - $1, $2 FROM t WHERE n = coalesce($3, 1)", 3, types.data(),
      values.data(), lengths.data(), formats.data(), /*resultFormat=*/1));
  EXPECT_THAT(Transcript(),
              ElementsAre("SELECT current_date - ('2'::smallint), ('it''s $1'::text) FROM t WHERE "
                          "n = coalesce((NULL::integer), 1) -> 2020-03-13,it's $1"));
}

TEST_F(WatchedLoginTest, KnowsWhatItsValuesMeanUnderItsOwnSettings) {
  Connection agent(url_);
  agent.Execute("SET IntervalStyle = iso_8601; SELECT interval '2 mins', ARRAY[1, 2], 5::money");
  const Row row = Reads().at(0).result.data.rows.at(0);
  EXPECT_THAT(MeaningAs<meaning::Interval>(row[0]), testing::Pointee(meaning::Interval{120, 0}));
  EXPECT_NE(MeaningAs<meaning::List>(row[1]), nullptr);
  EXPECT_NE(MeaningAs<meaning::Unformatted>(row[2]), nullptr);
}

TEST_F(WatchedLoginTest, KnowsTheSessionThatEachStatementRanIn) {
  Connection agent(url_ + "&options=-c%20app.tenant%3Db");
  for (const std::string change :
       {"", "SET app.tenant = 'a'", "RESET ALL", "BEGIN; SET LOCAL app.tenant TO a", "COMMIT",
        "SELECT become('a')", "BEGIN; SET app.tenant = b; ROLLBACK",
        "SET app.tenant = b; SELECT 1/0", "BEGIN; SAVEPOINT s; SET app.tenant = b; SELECT 1/0",
        "ROLLBACK TO s", "COMMIT", "DISCARD ALL", "SELECT set_config('app.tenant', 'a', true)",
        "BEGIN; SET TRANSACTION ISOLATION LEVEL SERIALIZABLE; SET LOCAL app.tenant = a"}) {
    agent.Try(change);
    const postgres::Reply reply = agent.Try("SELECT max(tenant) FROM guarded");
    const SeenStatement seen = Reads().back();
    if (postgres::IsError(reply)) {
      EXPECT_EQ(seen.result.error->kind, QueryError::Kind::kInvalid);
      continue;
    }
    const std::string tenant = PQgetvalue(reply.get(), 0, 0);
    EXPECT_EQ(seen.observation.session.settings.at("app.tenant"), tenant) << change;
    EXPECT_EQ(Cells(SharedSource().Reader({}).RunInSession({seen.sql}, seen.observation.session)),
              tenant);
  }
}

TEST_F(WatchedLoginTest, FindsASettingThatOnlyAFunctionNames) {
  Connection(url_).Execute("SELECT sign_in(); TABLE t");
  EXPECT_EQ(Reads().at(1).observation.session.settings.at("other.who"), "me");
}

TEST_F(WatchedLoginTest, KnowsThatAStatementWithAMistypedValueDidNotRun) {
  Connection agent(url_);
  const Oid small_integer = 21;
  const postgres::Reply reply(
      PQprepare(agent.get(), "", "SELECT current_date > $1", 1, &small_integer));
  EXPECT_EQ(Reads().at(0).result.error.value().kind, QueryError::Kind::kInvalid);
}

TEST_F(WatchedLoginTest, SetsTheSuitesSettingsOnlyForASubject) {
  const std::string sql = "SELECT count(*) FROM guarded";
  EXPECT_EQ(Connection(url_).Execute(sql)[0][0], "0");
  EXPECT_EQ(Connection(login_->Url("a")).Execute("RESET ALL; " + sql)[0][0], "2");
}

TEST_F(WatchedLoginTest, MayTakeTheSuitesRoleButNotItsRightToWrite) {
  Connection agent(url_);
  agent.Execute("SET ROLE app; TABLE t");
  EXPECT_TRUE(postgres::IsError(agent.Try("DELETE FROM t")));
  EXPECT_EQ(Reads().at(0).observation.session.role, "app");
  const auto limited = SharedSource().Watch({"guarded"});
  EXPECT_TRUE(postgres::IsError(Connection(limited->Url(std::nullopt)).Try("SET ROLE app")));
}

TEST_F(WatchedLoginTest, OffersWhatWasNotFetchedAndNoticesForChecking) {
  Connection agent(url_);
  agent.Execute("BEGIN; DECLARE c CURSOR FOR SELECT n FROM t; MOVE ALL IN c; SELECT blurt()");
  const std::vector<SeenStatement> seen = Reads();
  ASSERT_EQ(seen.size(), 2);
  EXPECT_EQ(Cells(seen[0].observation.to_check.value()), "1,2,3");
  EXPECT_EQ(Cells(seen[1].observation.to_check.value()), "0,NOTICE: 6");
}

TEST_F(WatchedLoginTest, DoubtsACursorThatWasFilledUnderAnotherTenant) {
  Connection agent(url_);
  agent.Execute("BEGIN; SET app.tenant = a; DECLARE c CURSOR WITH HOLD FOR TABLE guarded");
  agent.Execute("SET app.tenant = b; COMMIT; SET app.tenant = a; FETCH ALL c");
  EXPECT_THAT(login_->TakeStatements({}),
              testing::Contains(testing::Field(
                  &SeenStatement::observation,
                  testing::Field(&Observation::doubt, HasSubstr("its cursor gave rows")))));
}

TEST_F(WatchedLoginTest, LetsInOnlyWhoeverHasTheUrl) {
  EXPECT_THROW(Connection(url_.substr(0, url_.rfind('/')) + "/postgres"), Outage);
  EXPECT_THROW(Connection(url_ + "&options=-c%20work_mem%3Dlots"), Outage);
  EXPECT_FALSE(login_->was_used());
  EXPECT_THAT(Transcript(), testing::IsEmpty());
}

TEST_F(WatchedLoginTest, OutlastsClientsThatSendNonsenseVanishOrCancel) {
  Connection confused(url_);
  ASSERT_EQ(::send(PQsocket(confused.get()), "GET / HTTP/1.1\r\n", 16, 0), 16);
  EXPECT_THROW(confused.Execute("SELECT 'never'"), Outage);

  Connection vanishing(url_);
  vanishing.Sent(PQsendQuery(vanishing.get(), "SELECT pg_sleep(600)"));
  ::shutdown(PQsocket(vanishing.get()), SHUT_RDWR);

  Connection cancelling(url_);
  cancelling.Sent(PQsendQuery(cancelling.get(), "SELECT pg_sleep(600)"));
  const std::unique_ptr<PGcancel, decltype(&PQfreeCancel)> request(PQgetCancel(cancelling.get()),
                                                                   PQfreeCancel);
  std::array<char, 256> problem{};
  while (!cancelling.Finish(After(std::chrono::milliseconds(50)))) {
    ASSERT_EQ(PQcancel(request.get(), problem.data(), problem.size()), 1);
  }
  EXPECT_THAT(Transcript(), ElementsAre(HasSubstr("due to user request")));
}

TEST_F(WatchedLoginTest, MissesNothingOfManySessionsWhileItIsRead) {
  constexpr std::size_t kSessions = 4;
  constexpr std::size_t kEach = 25;
  std::vector<std::jthread> clients;
  for (std::size_t i = 0; i < kSessions; ++i) {
    clients.emplace_back([this] {
      Connection agent(url_);
      for (std::size_t sent = 0; sent < kEach; ++sent) agent.Execute("TABLE t");
    });
  }
  std::size_t seen = Reads().size();
  clients.clear();
  seen += Reads().size();
  EXPECT_EQ(seen, kSessions * kEach);
}

TEST_F(WatchedLoginTest, DoesNotWaitForTheProgramsOwnLock) {
  Connection agent(url_);
  agent.Execute("SELECT pg_advisory_lock(7)");
  EXPECT_THAT(Transcript(), testing::SizeIs(1));
}

TEST_F(WatchedLoginTest, FailsWhenTheDatabaseGoesDuringAStatement) {
  Connection agent(url_);
  const std::string process = agent.Execute("SELECT pg_backend_pid()")[0][0];
  agent.Sent(PQsendQuery(agent.get(), "SELECT pg_sleep(600)"));
  agent.Next(After(std::chrono::milliseconds(100)));
  postgres::Server::Shared()->Administer("SELECT pg_terminate_backend(" + process + ")");
  EXPECT_THROW(agent.Finish(), Outage);
  EXPECT_THROW(login_->TakeStatements({}), Outage);
}

TEST_F(WatchedLoginTest, FailsWhenItCannotReachTheDatabase) {
  const auto login = proxy::WatchThroughProxy({.address = "host=/nowhere"}, {});
  EXPECT_THROW(Connection(login->Url(std::nullopt)), Outage);
  EXPECT_THROW(login->TakeStatements({}), Outage);
}

}  // namespace
}  // namespace gtest_ctx::db
