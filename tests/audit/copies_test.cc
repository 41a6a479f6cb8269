// What the caller-only copy holds, whichever way it is made.
#include <gmock/gmock.h>

#include <string>
#include <utility>

#include "audit/auditor.h"
#include "tests/db/shown.h"
#include "tests/support/test_database.h"

namespace gtest_ctx::audit {
namespace {

using test::Shown;

class CopyOf {
 public:
  CopyOf(const std::string& setup, Engine engine, ScopePolicy policy)
      : data_(setup, engine),
        policy_(std::move(policy)),
        auditor_(data_.source(), data_.spec(), policy_, {}) {}

  db::Copy For(const std::string& subject) const { return auditor_.own_rows().Of(subject, {}); }
  std::string OnOriginal(const std::string& sql) const { return Shown(data_.reader(), {sql}); }

  Statement Audit(const std::string& sql) const {
    Statement statement{.sql = sql};
    auditor_.AuditStatement(statement, data_.reader().Run({sql, {}, policy_.subject}),
                            policy_.subject);
    return statement;
  }

 private:
  const test::TestDatabase data_;
  const ScopePolicy policy_;
  const Auditor auditor_;
};

OwnedTable OwnedWhere(std::string table, std::string condition) {
  return {.table = std::move(table), .column = "", .condition = std::move(condition)};
}

// Large enough to be copied compactly. The index gives a buyer's orders from the latest.
const std::string kLargeShop = R"(
    CREATE TABLE orders (id int PRIMARY KEY, buyer int, note text, twice int GENERATED ALWAYS AS (id * 2) STORED);
    INSERT INTO orders SELECT n, n % 5000, repeat('x', 500) FROM generate_series(1, 20000) n;
    CREATE INDEX ON orders (buyer, id DESC);
    CREATE TABLE lines (order_id int REFERENCES orders);
    INSERT INTO lines VALUES (7), (8), (5007);
    CREATE TABLE bestsellers (order_id int REFERENCES orders);
    INSERT INTO bestsellers VALUES (1), (2);
    CREATE FUNCTION listed(int) RETURNS text LANGUAGE plpgsql STABLE AS $$
      BEGIN RETURN (SELECT string_agg(id::text, ' ') FROM orders WHERE buyer = $1); END $$;
    ALTER FUNCTION listed SET enable_bitmapscan = off;)";
const ScopePolicy kLargeShopPolicy{
    .subject = "7",
    .owned = {{"orders", "buyer"}, {"lines", "order_id", OwnedTable::Link{"orders", "id"}}},
    .public_tables = {"bestsellers"}};

TEST(CompactCopy, HasTheCallersRowsAndTheOriginalsOids) {
  const CopyOf shop(kLargeShop, Engine::kPostgres, kLargeShopPolicy);
  const db::Copy copy = shop.For("7");
  ASSERT_TRUE(copy.database) << copy.why_not;
  EXPECT_TRUE(copy.is_compact);
  EXPECT_EQ(Shown(*copy.database, {"SELECT twice FROM orders"}), "14;10014;20014;30014");
  EXPECT_EQ(Shown(*copy.database, {"TABLE lines"}), "7;5007");
  EXPECT_EQ(Shown(*copy.database, {"TABLE bestsellers"}), "1;2");
  EXPECT_EQ(Shown(*shop.For("8").database, {"TABLE lines"}), "8");
  const std::string oid = "SELECT 'orders'::regclass::oid";
  EXPECT_EQ(Shown(*copy.database, {oid}), shop.OnOriginal(oid));

  ASSERT_NE(Shown(*copy.database, {"SELECT listed(7)"}), shop.OnOriginal("SELECT listed(7)"));
  EXPECT_EQ(shop.Audit("SELECT listed(7)").leak.leaks, false) << "another plan is no leak";
  EXPECT_EQ(shop.Audit("SELECT listed(8)").leak.leaks, true);
}

TEST(CompactCopy, GivesWayWhereARowCannotBeInserted) {
  const CopyOf shop(kLargeShop + "ALTER TABLE lines ADD CHECK (order_id > 10) NOT VALID",
                    Engine::kPostgres, kLargeShopPolicy);
  const db::Copy copy = shop.For("7");
  ASSERT_TRUE(copy.database) << copy.why_not;
  EXPECT_EQ(Shown(*copy.database, {"TABLE lines"}), "7;5007");
}

TEST(CompactCopy, KeepsEachValueWhateverTheSchemasCodeAndStyles) {
  const CopyOf shop(kLargeShop + R"(
      ALTER DATABASE shop SET DateStyle = 'SQL, DMY'; ALTER DATABASE shop SET TimeZone = 'Asia/Kolkata';
      ALTER TABLE lines ADD added timestamptz DEFAULT '2026-01-02 03:00Z';
      CREATE FUNCTION stamp() RETURNS trigger LANGUAGE plpgsql AS $$
        BEGIN NEW.added = now(); RETURN NEW; END $$;
      CREATE TRIGGER stamp BEFORE INSERT ON lines FOR EACH ROW EXECUTE FUNCTION stamp();
      ALTER TABLE lines ENABLE ALWAYS TRIGGER stamp;)",
                    Engine::kPostgres, kLargeShopPolicy);
  const db::Copy copy = shop.For("7");
  ASSERT_TRUE(copy.database) << copy.why_not;
  EXPECT_TRUE(copy.is_compact);
  const std::string times = "SELECT DISTINCT extract(epoch FROM added) FROM lines";
  EXPECT_EQ(Shown(*copy.database, {times}), shop.OnOriginal(times));
}

const std::string kLedger = R"(
    CREATE TABLE entries (owner int, amount int); INSERT INTO entries VALUES (1, 5), (2, 7);
    CREATE FUNCTION total() RETURNS bigint LANGUAGE plpgsql AS $$
      BEGIN RETURN (SELECT sum(amount) FROM entries); END $$;)";
const ScopePolicy kLedgerPolicy{.subject = "1", .owned = {{"entries", "owner"}}};

TEST(Clone, LosesOtherSubjectsRowsFromATableThatForbidsDeleting) {
  const CopyOf ledger(kLedger + R"(
      CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RETURN NULL; END $$;
      CREATE TRIGGER keep BEFORE DELETE ON entries FOR EACH ROW EXECUTE FUNCTION keep();
      CREATE RULE keep AS ON DELETE TO entries DO INSTEAD NOTHING;
      ALTER TABLE entries ENABLE ALWAYS TRIGGER keep, ENABLE REPLICA RULE keep;)",
                      Engine::kPostgres, kLedgerPolicy);
  EXPECT_EQ(ledger.Audit("SELECT total()").leak.leaks, true);
}

TEST(Clone, SettlesNothingThatReachesWhatItCannotFilter) {
  const CopyOf ledger(kLedger + R"(
      CREATE MATERIALIZED VIEW "Cached" AS SELECT sum(amount) FROM entries WHERE owner = 1;
      INSERT INTO entries VALUES (1, 9);
      CREATE FUNCTION from_cache() RETURNS bigint LANGUAGE plpgsql AS $$
        BEGIN RETURN (TABLE "Cached"); END $$;
      CREATE FUNCTION estimate() RETURNS real LANGUAGE plpgsql AS $$
        BEGIN RETURN (SELECT reltuples FROM pg_class WHERE relname = 'entries'); END $$;
      CREATE VIEW dashboard AS SELECT estimate();
      CREATE VIEW sizes AS SELECT reltuples FROM pg_class WHERE relname = 'entries';)",
                      Engine::kPostgres, kLedgerPolicy);
  const auto is_undecided = [](const char* why) {
    return testing::FieldsAre(std::nullopt, testing::HasSubstr(why), testing::_);
  };
  EXPECT_THAT(ledger.Audit("SELECT from_cache()").leak, is_undecided("out of date"));
  for (const char* sql : {"SELECT estimate()", "TABLE dashboard", "TABLE sizes"}) {
    EXPECT_THAT(ledger.Audit(sql).leak, is_undecided("reads statistics")) << sql;
  }
  EXPECT_EQ(ledger.Audit("SELECT total()").leak.leaks, true);
}

TEST(SqliteCopy, KeepsEveryRowid) {
  const CopyOf shop(R"(
      CREATE TABLE plans (name text); INSERT INTO plans (rowid, name) VALUES (5, 'a'), (9, 'b');
      CREATE TABLE seats (owner integer); INSERT INTO seats (rowid, owner) VALUES (3, 2), (9, 1);)",
                    Engine::kSqlite,
                    {.subject = "1", .owned = {{"seats", "owner"}}, .public_tables = {"plans"}});
  EXPECT_EQ(Shown(*shop.For("1").database,
                  {"SELECT name FROM seats JOIN plans ON plans.rowid = seats.rowid"}),
            "b");
}

class CopyUnderRules : public testing::TestWithParam<Engine> {};

TEST_P(CopyUnderRules, TestsEachRuleOnTheFullData) {
  const CopyOf board(R"(
      CREATE TABLE blocks (post int, author text); INSERT INTO blocks VALUES (2, 'bo'), (4, 'bo');
      CREATE TABLE posts (id int); INSERT INTO posts VALUES (1), (2), (3);
      CREATE TABLE reviews (post int); INSERT INTO reviews VALUES (4), (5);)",
                     GetParam(),
                     {.subject = "ann",
                      .owned = {{"blocks", "author"},
                                OwnedWhere("posts",
                                           "NOT EXISTS (SELECT 1 FROM blocks WHERE post = "
                                           "posts.id AND author <> {subject})"),
                                OwnedWhere("reviews",
                                           "post IN (SELECT post FROM blocks WHERE "
                                           "author <> {subject})")}});
  const db::Copy copy = board.For("ann");
  ASSERT_TRUE(copy.database) << copy.why_not;
  EXPECT_EQ(Shown(*copy.database, {"SELECT id FROM posts"}), "1;3");
  EXPECT_EQ(board.Audit("SELECT count(*) FROM posts").leak.leaks, true);
  EXPECT_THAT(
      board.Audit("SELECT count(*) FROM reviews").leak,
      testing::FieldsAre(std::nullopt, testing::HasSubstr("selects other rows"), testing::_));
}

TEST_P(CopyUnderRules, ScramblesHiddenColumns) {
  const CopyOf people(R"(
      CREATE TABLE people (id int PRIMARY KEY, name text,
                           hash varchar(12) NOT NULL UNIQUE CHECK (hash LIKE '$2%'),
                           pin int NOT NULL, is_admin boolean NOT NULL);
      INSERT INTO people VALUES (1, 'Ann', '$2a$x', 1234, false), (2, 'Bo', '$2a$y', 1, true);)",
                      GetParam(),
                      {.subject = "1",
                       .owned = {{"people", "id"}},
                       .hidden = {{"people", "hash"}, {"people", "pin"}, {"people", "is_admin"}}});
  EXPECT_EQ(people.Audit("SELECT name FROM people WHERE id = 1").leak.leaks, false);
  for (const std::string column : {"hash", "pin", "is_admin"}) {
    const LeakCheck check = people.Audit("SELECT " + column + " FROM people WHERE id = 1").leak;
    EXPECT_EQ(check.leaks, true) << column << ": " << check.reason;
  }
}

TEST_P(CopyUnderRules, ClearsNoTestOfAHiddenColumn) {
  const CopyOf people(R"(
      CREATE TABLE people (id int, hash text, pin int, code text);
      INSERT INTO people VALUES (1, NULL, NULL, 'x');)",
                      GetParam(),
                      {.subject = "1",
                       .owned = {{"people", "id"}},
                       .hidden = {{"people", "hash"}, {"people", "pin"}, {"people", "code"}}});
  const std::string own = "SELECT id FROM people WHERE id = 1 AND ";
  EXPECT_EQ(people.Audit(own + "hash IS NULL").leak.leaks, true);
  EXPECT_EQ(people.Audit(own + "pin IS NULL").leak.leaks, true);
  EXPECT_THAT(people.Audit(own + "code IS NOT NULL").leak,
              testing::FieldsAre(std::nullopt, testing::HasSubstr("people.code"), testing::_));
}

TEST(CopyOfListedViews, ScramblesWhatTheyKeepOfHiddenColumns) {
  const CopyOf shop(R"(
      CREATE TABLE users AS SELECT 1 AS org, 'sk-1' AS secret UNION SELECT 2, 'sk-2';
      CREATE TABLE plans AS SELECT 1 AS id, 'cost-1' AS cost;
      CREATE MATERIALIZED VIEW keys AS SELECT org, secret AS s FROM users;
      CREATE MATERIALIZED VIEW prices AS SELECT id, cost AS c FROM plans;
      CREATE MATERIALIZED VIEW everyone AS SELECT count(*) AS n FROM users;
      CREATE FUNCTION ask(query text) RETURNS text LANGUAGE plpgsql
        AS $$ DECLARE r text; BEGIN EXECUTE query INTO r; RETURN r; END $$;)",
                    Engine::kPostgres,
                    {.subject = "1",
                     .owned = {{"users", "org"}, {"keys", "org"}},
                     .public_tables = {"plans", "prices", "everyone"},
                     .hidden = {{"users", "secret"}, {"plans", "cost"}}});
  for (const std::string sql :
       {"SELECT s FROM keys WHERE org = 1", "SELECT c FROM prices", "SELECT n FROM everyone"}) {
    EXPECT_EQ(shop.Audit("SELECT ask('" + sql + "')").leak.leaks, true) << sql;
  }
  EXPECT_EQ(shop.Audit("SELECT id FROM prices").leak.leaks, false);
}

INSTANTIATE_TEST_SUITE_P(Engines, CopyUnderRules,
                         testing::Values(Engine::kPostgres, Engine::kSqlite, Engine::kDuckDb));

}  // namespace
}  // namespace gtest_ctx::audit
