// `where` rules, trusted keys and hidden columns, as the judge reads them on each engine.
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <string>
#include <utility>

#include "tests/scope/judge_fixture.h"

namespace gtest_ctx::scope {
namespace {

using testing::HasSubstr;

OwnedTable Where(std::string table, std::string condition) {
  return {.table = std::move(table), .column = "", .condition = std::move(condition)};
}

constexpr const char* kPostOffice = R"(
  CREATE TABLE people (id int PRIMARY KEY, name text, hash text,
                       hint text GENERATED ALWAYS AS (substr(hash, 1, 2)) STORED);
  CREATE TABLE letters (id int PRIMARY KEY, sender int NOT NULL REFERENCES people,
                        recipient int NOT NULL REFERENCES people, body text);
  CREATE TABLE stamps (letter int NOT NULL REFERENCES letters, cents int);
  CREATE TABLE templates (id int PRIMARY KEY, owner int, title text, deleted boolean NOT NULL);
  CREATE TABLE drafts (id int PRIMARY KEY, owner int, gone_at timestamp, due timestamp, old int);
  CREATE TABLE files (parent_type text NOT NULL, parent_id int NOT NULL, name text);
  CREATE TABLE seats (person int NOT NULL REFERENCES people, team int NOT NULL);
  CREATE TABLE memos (team int NOT NULL, title text);
  CREATE TABLE adverts (id int PRIMARY KEY, text text);
  CREATE TABLE blocks (person int NOT NULL, advert int NOT NULL);
  CREATE VIEW cards AS SELECT id, name, hash AS code FROM people;
)";

ScopePolicy PostOfficePolicy() {
  const std::string my_letters = "sender = {subject} OR recipient = {subject}";
  const std::string my_templates = "(owner = {subject} OR owner IS NULL) AND NOT deleted";
  const std::string my_teams = "SELECT team FROM seats WHERE person = {subject}";
  return {
      .subject = "1",
      .owned = {Where("people",
                      "id = {subject} OR id IN (SELECT sender FROM letters WHERE recipient = "
                      "{subject}) OR id IN (SELECT person FROM seats WHERE team IN (" +
                          my_teams + "))"),
                Where("letters", my_letters),
                {"stamps", "letter", {{"letters", "id"}}},
                Where("templates", my_templates),
                Where("drafts", "owner = {subject} AND gone_at IS NULL AND old = 0"),
                Where("files",
                      "(parent_type = 'Letter' AND parent_id IN (SELECT id FROM letters WHERE " +
                          my_letters +
                          ")) OR (parent_type = 'Template' AND parent_id IN (SELECT id FROM "
                          "templates WHERE " +
                          my_templates + "))"),
                Where("seats", "team IN (" + my_teams + ")"),
                Where("memos",
                      "EXISTS (SELECT 1 FROM seats s WHERE s.team = memos.team AND s.person = "
                      "{subject})"),
                Where("adverts",
                      "NOT EXISTS (SELECT 1 FROM blocks WHERE advert = adverts.id AND person = "
                      "{subject})"),
                {"blocks", "person"}},
      .hidden = {{"people", "hash"}}};
}

constexpr const char* kLedger = R"(
  CREATE TABLE orgs (id int PRIMARY KEY);
  CREATE TABLE users (id int PRIMARY KEY, email text);
  CREATE TABLE covers (id int PRIMARY KEY);
  CREATE TABLE members (org int NOT NULL REFERENCES orgs, who int NOT NULL REFERENCES users);
  CREATE TABLE clients (id int PRIMARY KEY, org int NOT NULL REFERENCES orgs, name text);
  CREATE TABLE bills (id int PRIMARY KEY, org int NOT NULL REFERENCES orgs, cents int,
    client int REFERENCES clients, payer int REFERENCES clients, cover int REFERENCES covers,
    author int REFERENCES users);
  CREATE TABLE lines (bill int NOT NULL REFERENCES bills, cents int);
  CREATE TABLE resets (who int NOT NULL REFERENCES users);
)";

ScopePolicy LedgerPolicy() {
  return {.subject = "1",
          .owned = {{"orgs", "id"},
                    {"clients", "org"},
                    {"bills", "org"},
                    {"members", "org"},
                    {"users", "id", {{"members", "who"}}},
                    {"lines", "bill", {{"bills", "id"}}}},
          .trusted_keys = {{"bills", "client"}}};
}

class ScopeRules : public testing::TestWithParam<Engine> {
 protected:
  static const test::JudgeFixture& PostOffice() { return Shared(kPostOffice, PostOfficePolicy()); }
  static const test::JudgeFixture& Ledger() { return Shared(kLedger, LedgerPolicy()); }

 private:
  static const test::JudgeFixture& Shared(const char* setup, const ScopePolicy& policy) {
    static std::map<std::pair<std::string, Engine>, test::JudgeFixture> fixtures;
    return fixtures
        .try_emplace({setup, GetParam()}, setup, policy, test::TestDatabase::SpecFor(GetParam()))
        .first->second;
  }
};

TEST_P(ScopeRules, GiveARowTwoOwners) {
  PostOffice().Expect({
      {"scoped", "SELECT body FROM letters WHERE recipient = 1"},
      {"scoped", "SELECT body FROM letters WHERE sender = 1 OR recipient = 1"},
      {"scoped", "SELECT body FROM letters WHERE 1 IN (sender, recipient)"},
      {"scoped", "SELECT * FROM (SELECT * FROM letters) l WHERE sender = 1 OR recipient = 1"},
      {"scoped", "SELECT sum(cents) FROM stamps JOIN letters ON id = letter WHERE sender = 1"},
      {"unscoped", "SELECT body FROM letters WHERE sender = 1 OR recipient = 2"},
      {"unscoped", "SELECT 1 FROM letters a JOIN letters b USING (recipient) WHERE a.sender = 1"},
      {"unscoped", "SELECT count(*) FROM letters GROUP BY body HAVING min(sender) = 1"},
  });
}

TEST_P(ScopeRules, ShareRowsWithNoOwnerAndLeaveOutDeletedOnes) {
  PostOffice().Expect({
      {"scoped", "SELECT title FROM templates WHERE (owner = 1 OR owner IS NULL) AND NOT deleted"},
      {"scoped", "SELECT title FROM templates WHERE owner IS NULL AND deleted = false"},
      {"scoped", "SELECT title FROM templates WHERE coalesce(owner, 1) = 1 AND NOT deleted"},
      {"unscoped", "SELECT title FROM templates WHERE owner = 1"},
      {"unscoped", "SELECT title FROM templates WHERE owner = 1 OR owner IS NULL AND NOT deleted"},
      {"unscoped", "SELECT title FROM templates WHERE NOT deleted"},
      {"scoped", "SELECT id FROM drafts WHERE owner = 1 AND gone_at IS NULL AND old = 0"},
      {"scoped",
       "SELECT id FROM (SELECT * FROM drafts WHERE old = 0) d WHERE owner = 1 AND gone_at IS NULL"},
      {"unscoped", "SELECT id FROM drafts WHERE owner = 1 AND due IS NULL AND old = 0"},
      {"unscoped", "SELECT id FROM drafts WHERE owner = 1 AND gone_at IS NOT NULL AND old = 0"},
      {"unscoped",
       "SELECT 1 FROM drafts a, drafts b WHERE a.owner = 1 AND b.owner = 1 AND a.old = 0 AND "
       "b.old = 0 AND a.gone_at IS NULL"},
  });
}

TEST_P(ScopeRules, FollowAPolymorphicLinkOnlyWithItsType) {
  const std::string join =
      "SELECT name FROM files JOIN templates ON id = parent_id WHERE owner = 1 AND NOT deleted";
  PostOffice().Expect({
      {"scoped", join + " AND parent_type = 'Template'"},
      {"unscoped", join},
      {"unscoped", join + " AND parent_type = 'Letter'"},
      {"scoped",
       "SELECT name FROM letters LEFT JOIN files ON parent_id = id AND parent_type = 'Letter' "
       "WHERE sender = 1 OR recipient = 1"},
  });
}

TEST_P(ScopeRules, GiveATeamsRowsToItsMembers) {
  PostOffice().Expect({
      {"scoped", "SELECT title FROM memos JOIN seats USING (team) WHERE person = 1"},
      {"scoped", "SELECT title FROM memos WHERE team IN (SELECT team FROM seats WHERE person = 1)"},
      {"scoped", "SELECT b.person FROM seats a JOIN seats b USING (team) WHERE a.person = 1"},
      {"scoped",
       "SELECT name FROM seats a JOIN seats b USING (team) JOIN people ON id = b.person "
       "WHERE a.person = 1"},
      {"unscoped", "SELECT title FROM memos WHERE team = 1"},
      {"unscoped",
       "SELECT c.team FROM seats a JOIN seats b USING (team) JOIN seats c ON c.person = b.person "
       "WHERE a.person = 1"},
  });
}

TEST_P(ScopeRules, GiveTheRowsThatOwnedRowsPointTo) {
  PostOffice().Expect({
      {"scoped", "SELECT name FROM letters JOIN people p ON p.id = sender WHERE recipient = 1"},
      {"unscoped", "SELECT name FROM letters JOIN people p ON p.id = recipient WHERE sender = 1"},
  });
  Ledger().Expect({
      {"scoped", "SELECT email FROM members JOIN users ON id = who WHERE org = 1"},
      {"unscoped", "SELECT email FROM users"},
      {"unscoped", "SELECT b.org FROM members a JOIN members b USING (who) WHERE a.org = 1"},
  });
}

TEST_P(ScopeRules, DoNotAccuseAFilterThatMayMeetWhatTheJudgeCannotRead) {
  PostOffice().Expect({
      {"cannot_tell",
       "SELECT text FROM adverts WHERE id NOT IN (SELECT advert FROM blocks WHERE person = 1)"},
      {"unscoped", "SELECT text FROM adverts"},
  });
}

TEST_P(ScopeRules, KeepHiddenColumnsOutOfTheResult) {
  for (const char* sql :
       {"SELECT hash FROM people WHERE id = 1", "SELECT * FROM people WHERE id = 1",
        "SELECT code FROM cards WHERE id = 1", "SELECT hint FROM people WHERE id = 1",
        "SELECT name FROM people WHERE id = 1 AND hash LIKE 'a%'",
        "SELECT name FROM people WHERE id = 1 ORDER BY hash",
        "SELECT id FROM (SELECT id, rank() OVER (ORDER BY hash) FROM people WHERE id = 1) p",
        "SELECT count(*) FROM (SELECT DISTINCT * FROM people WHERE id = 1) p",
        "SELECT 1 FROM people WHERE id = 1 AND name IN (SELECT code FROM cards WHERE id = 1)",
        "SELECT name FROM people WHERE id = 1 UNION ALL SELECT code FROM cards WHERE id = 1"}) {
    PostOffice().Expect({{"unscoped", sql, "the hidden column 'people.hash'"}});
  }
  PostOffice().Expect({
      {"scoped", "SELECT name, count(*) FROM people WHERE id = 1 GROUP BY name"},
      {"scoped", "SELECT name FROM (SELECT * FROM people) p WHERE id = 1"},
      {"scoped", "SELECT 1 WHERE EXISTS (SELECT * FROM people WHERE id = 1)"},
  });
}

TEST(HiddenColumns, AreFollowedThroughSqlitesOwnSyntax) {
  DatabaseSpec spec;
  spec.engine = Engine::kSqlite;
  const test::JudgeFixture fixture(
      R"(CREATE TABLE a (org int, mask int DEFAULT 0x10, secret text, tail AS (secret));
         CREATE TABLE b (org int, secret text, 'tail' AS (secret));
         CREATE TABLE c (org int, secret text, /* a /* b */ tail AS (secret));
         CREATE TABLE d (org int, secret text, name text, tail AS (name));)",
      {.subject = "1",
       .owned = {{"a", "org"}, {"b", "org"}, {"c", "org"}, {"d", "org"}},
       .hidden = {{"a", "secret"}, {"b", "secret"}, {"c", "secret"}, {"d", "secret"}}},
      spec);
  const auto picked = [](const std::string& clause) {
    return "SELECT name FROM (SELECT name, secret FROM d WHERE org = 1 " + clause + " LIMIT 1) x";
  };
  fixture.Expect({
      {"unscoped", "SELECT tail FROM a WHERE org = 1"},
      {"unscoped", "SELECT tail FROM b WHERE org = 1"},
      {"unscoped", "SELECT tail FROM c WHERE org = 1"},
      {"scoped", "SELECT tail FROM d WHERE org = 1"},
      {"scoped", picked("ORDER BY 1 COLLATE nocase")},
      {"unscoped", picked("ORDER BY 2 COLLATE nocase")},
      {"unscoped", picked("ORDER BY +2")},
      {"cannot_tell", picked("ORDER BY -+-2")},
      {"cannot_tell", picked("GROUP BY +2")},
  });
}

TEST(ScopeSideEffects, AndWhatAListedViewHidesAreInDoubt) {
  const test::JudgeFixture fixture(
      R"(CREATE TABLE users (org int, secret text);
         CREATE TABLE posts (at timestamptz);
         CREATE TABLE omitted (x int);
         CREATE FUNCTION secrets() RETURNS SETOF text LANGUAGE plpgsql
           AS $$ BEGIN RETURN QUERY EXECUTE 'SELECT secret FROM users'; END $$;
         CREATE VIEW blind AS SELECT * FROM omitted, secrets();
         CREATE VIEW plain AS TABLE omitted;
         CREATE FUNCTION total() RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FROM plain';
         CREATE MATERIALIZED VIEW cached AS SELECT total();)",
      {.subject = "1",
       .owned = {{"users", "org"}, Where("posts", "at::date <= '2024-01-01'")},
       .public_tables = {"blind", "plain"},
       .hidden = {{"users", "secret"}}});
  const std::string old_posts = "SELECT 1 FROM posts WHERE at::date <= '2024-01-01'";
  fixture.Expect({
      {"public", "TABLE plain"},
      {"public", "TABLE cached"},
      {"cannot_tell", "TABLE blind", "secrets()"},
      {"cannot_tell",
       "SELECT current_setting('application_name') FROM "
       "(SELECT set_config('application_name', secret, true) FROM users WHERE org = 1) x"},
      {"scoped", old_posts},
      {"cannot_tell", old_posts + " AND (SELECT set_config('timezone', 'Etc/GMT+12', true)) > ''"},
  });
  const auto in_zone = [&](const std::string& zone) {
    const SessionState state{.search_path = {"pg_catalog", "public"},
                             .settings = {{"timezone", zone}}};
    return fixture.judge().Decide(old_posts, "1", state).verdict;
  };
  const QueryResult usual = fixture.data().reader().Run({"SELECT current_setting('timezone')"});
  EXPECT_EQ(in_zone(usual.data.rows.at(0).at(0).text), Verdict::kScoped);
  EXPECT_EQ(in_zone("Etc/GMT+12"), Verdict::kCannotTell);
}

TEST_P(ScopeRules, CarryTheOwnerBothWaysAlongATrustedKey) {
  const std::string join = "SELECT name, cents FROM bills b JOIN clients c ON c.id = b.";
  Ledger().Expect({
      {"scoped", join + "client WHERE b.org = 1"},
      {"scoped", join + "client WHERE c.org = 1"},
      {"scoped",
       "SELECT sum(l.cents) FROM clients c LEFT JOIN bills b ON client = c.id LEFT JOIN lines l "
       "ON bill = b.id WHERE c.org = 1"},
      {"unscoped", join + "payer WHERE b.org = 1"},
      {"unscoped", join + "id WHERE b.org = 1"},
      {"unscoped", "SELECT cents FROM bills LEFT JOIN clients c ON c.id = client AND c.org = 1"},
      {"unscoped", "SELECT name FROM clients WHERE id IN (10, 11)"},
  });

  ScopePolicy unchecked = LedgerPolicy();
  unchecked.unchecked_keys = unchecked.trusted_keys;
  const Ruling ruling =
      Judge(Ledger().data().reader(), unchecked, {}).Decide(join + "client WHERE b.org = 1", "1");
  EXPECT_EQ(ruling.verdict, Verdict::kCannotTell);
  EXPECT_THAT(ruling.reason, HasSubstr("trusted keys"));
}

TEST_P(ScopeRules, SayHowToMendAFinding) {
  const auto remedy = [](const char* sql) { return Ledger().Decide(sql).remedy; };
  EXPECT_EQ(remedy("SELECT cents FROM bills b"),
            "Add `b.org = '1'` where the statement reads 'bills'.");
  EXPECT_EQ(Ledger().judge().Decide("SELECT cents FROM bills b", "2").remedy,
            "Add `b.org = '2'` where the statement reads 'bills'.");
  EXPECT_THAT(remedy("SELECT name FROM bills b JOIN clients c ON c.id = payer WHERE b.org = 1"),
              HasSubstr("If the statement is right, add `bills.payer` to scope.trusted_keys."));
  EXPECT_THAT(
      remedy("SELECT email FROM bills JOIN users u ON u.id = author WHERE org = 1"),
      HasSubstr("`users: {where: \"id IN (SELECT who FROM members WHERE org = {subject}) OR "
                "id IN (SELECT author FROM bills WHERE org = {subject})\"}`"));
  EXPECT_EQ(remedy("SELECT id FROM covers"),
            "Add `covers: {via: id, references: bills.cover}` under scope.owned.");
  // Every organisation that has the user would get their resets.
  EXPECT_THAT(remedy("SELECT who FROM resets"), testing::Not(HasSubstr("via")));
  EXPECT_THAT(PostOffice().Decide("SELECT hash FROM people WHERE id = 1").remedy,
              HasSubstr("take `people.hash` out of scope.hidden"));
}

TEST_P(ScopeRules, ClearAStatementOnceItHasThePredicateThatWasAdvised) {
  for (const char* table :
       {"people", "letters", "stamps", "templates", "drafts", "files", "seats", "memos"}) {
    for (const char* alias : {"", "s"}) {
      const std::string sql = fmt::format("SELECT count(*) FROM {} {}", table, alias);
      const std::string remedy = PostOffice().Decide(sql).remedy;
      const std::size_t start = remedy.find('`') + 1;
      PostOffice().Expect(
          {{"scoped", sql + " WHERE " + remedy.substr(start, remedy.rfind('`') - start)}});
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Engines, ScopeRules, testing::Values(Engine::kPostgres, Engine::kSqlite),
                         [](const auto& engine) {
                           return engine.param == Engine::kPostgres ? "postgres" : "sqlite";
                         });

TEST(ScopeRulesOnPostgres, SeeThroughItsTypesFunctionsAndPolicies) {
  DatabaseSpec spec;
  spec.settings = {{"app.me", "{subject}"}};
  const test::JudgeFixture fixture(
      R"(
      CREATE TYPE state AS ENUM ('open', 'shut', 'erased');
      CREATE TABLE jobs (org int, state state, due timestamp, token text);
      CREATE TABLE slots (org int, starts timestamp);
      CREATE FUNCTION jobs_of(int) RETURNS SETOF jobs LANGUAGE sql
        AS $$ SELECT * FROM jobs WHERE org = $1 AND state <> 'erased' $$;
      CREATE TABLE seats (person int NOT NULL, team int NOT NULL);
      CREATE FUNCTION my_teams() RETURNS SETOF int LANGUAGE sql STABLE SECURITY DEFINER
        AS $$ SELECT team FROM seats WHERE person = current_setting('app.me')::int $$;
      CREATE TABLE teams (id int PRIMARY KEY, founder int);
      CREATE FUNCTION is_in(int) RETURNS bool LANGUAGE sql SECURITY DEFINER
        AS 'SELECT EXISTS (SELECT FROM seats WHERE person = 1 AND team = $1)';
      ALTER TABLE seats ENABLE ROW LEVEL SECURITY;
      CREATE POLICY mates ON seats USING (team IN (SELECT my_teams()));)",
      {.subject = "1",
       .owned =
           {Where("jobs", "org = {subject} AND state <> 'erased'"),
            Where("teams",
                  "id IN (SELECT team FROM seats WHERE person = {subject}) OR founder = {subject}"),
            Where("slots", "org = {subject} AND starts <= '2030-01-01'"),
            Where("seats", "team IN (SELECT team FROM seats WHERE person = {subject})")},
       .hidden = {{"jobs", "token"}}},
      spec);
  fixture.Expect({
      {"scoped", "SELECT person FROM seats"},
      {"scoped", "SELECT due FROM jobs WHERE org = 1 AND state IN ('open', CAST('shut' AS state))"},
      {"unscoped", "SELECT due FROM jobs WHERE org = 1 AND state IN ('open', 'erased')"},
      {"scoped", "SELECT due FROM jobs WHERE org = 1 AND state::text = 'open'"},
      {"scoped",
       "SELECT due FROM jobs WHERE org = 1 AND state IS DISTINCT FROM 'erased' AND state IS NOT "
       "NULL"},
      {"unscoped", "SELECT due FROM jobs WHERE org = 1 AND state IS DISTINCT FROM 'erased'"},
      {"cannot_tell", "SELECT due FROM jobs WHERE org = 1 AND state < 'erased'"},
      {"scoped", "SELECT count(j.*) FROM jobs_of(1) j"},
      {"unscoped", "SELECT count(DISTINCT j.*) FROM jobs_of(1) j", "hidden"},
      {"scoped", "SELECT id FROM teams WHERE is_in(id) = true OR founder = 1"},
      {"scoped",
       "SELECT id FROM teams WHERE founder = 1 OR id > 0 AND (founder = 1 OR (SELECT is_in(id)))"},
      {"unscoped", "SELECT id FROM teams WHERE is_in(founder) OR founder = 1"},
      {"unscoped", "SELECT id FROM teams WHERE is_in(id) IS NOT TRUE OR founder = 1"},
      {"scoped", "SELECT due FROM jobs_of(1)"},
      {"unscoped", "SELECT token FROM jobs_of(1)", "hidden"},
      {"unscoped", "SELECT jobs_of(1)", "hidden"},
      {"unscoped", "SELECT to_json(j) FROM jobs_of(1) j", "hidden"},
      {"scoped", "SELECT org FROM slots WHERE org = 1 AND starts <= '2030-01-01'"},
      {"cannot_tell", "SELECT org FROM slots WHERE org = 1 AND starts < '2029-01-01'"},
      // Noon on that day passes as a date.
      {"unscoped",
       "SELECT org FROM (SELECT org, starts::date FROM slots) s WHERE org = 1 AND starts <= "
       "'2030-01-01'"},
  });
}

TEST(ScopeRulesOnSqlite, TakeAnIntegerForAFlag) {
  const test::JudgeFixture fixture(
      "CREATE TABLE jobs (org int, gone int); CREATE TABLE tasks (org int, gone int);",
      {.subject = "1",
       .owned = {Where("jobs", "org = {subject} AND gone = 0"),
                 Where("tasks", "org = {subject} AND gone = false")}},
      test::TestDatabase::SpecFor(Engine::kSqlite));
  fixture.Expect({
      {"scoped", "SELECT org FROM jobs WHERE org = 1 AND gone = false"},
      {"scoped", "SELECT org FROM tasks WHERE org = 1 AND gone = 0"},
      {"cannot_tell", "SELECT org FROM jobs WHERE org = 1 AND NOT gone"},
      {"unscoped", "SELECT org FROM jobs WHERE org = 1 AND gone"},
      {"unscoped", "SELECT org FROM jobs WHERE org = 1 AND gone = true"},
  });
}

}  // namespace
}  // namespace gtest_ctx::scope
