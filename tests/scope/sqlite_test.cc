#include <gtest/gtest.h>

#include <future>
#include <initializer_list>
#include <string>

#include "base/text.h"
#include "tests/scope/judge_fixture.h"
#include "tests/support/deep_statements.h"

// NOLINTBEGIN(bugprone-suspicious-missing-comma): long statements span lines.
namespace gtest_ctx::scope {
namespace {

const test::JudgeFixture& Sqlite() {
  static const test::JudgeFixture kFixture(
      R"(
      CREATE TABLE Orders (Id INTEGER PRIMARY KEY, Tenant TEXT NOT NULL, Total REAL,
                           Email TEXT COLLATE NOCASE, UNIQUE (Id, Tenant));
      CREATE TABLE lines (order_id INTEGER NOT NULL REFERENCES Orders, sku TEXT);
      CREATE TABLE refunds (order_id INTEGER NOT NULL, tenant TEXT NOT NULL,
                            FOREIGN KEY (order_id, tenant) REFERENCES Orders (Id, Tenant));
      CREATE TABLE caseless (tenant TEXT COLLATE NOCASE);
      CREATE TABLE untyped (tenant);
      CREATE TABLE products (sku TEXT PRIMARY KEY);
      CREATE VIEW big (number, who) AS SELECT Id, Tenant FROM Orders WHERE Total > 100;
      CREATE TABLE keyed (`tenant` uuid, [name] TEXT COLLATE NOCASE);
      CREATE INDEX by_tenant ON Orders (Tenant);
      CREATE VIRTUAL TABLE search USING fts5(body);
      CREATE VIEW names AS SELECT sku FROM lines;
      CREATE VIEW [odd] AS SELECT [Id], `Tenant` FROM Orders WHERE Email IS NOT "none";)",
      {.subject = "acme",
       .owned = {{"Orders", "Tenant"},
                 {"lines", "order_id", {{"Orders", "Id"}}},
                 {"refunds", "tenant"},
                 {"caseless", "tenant"},
                 {"keyed", "tenant"},
                 {"untyped", "tenant"}},
       .public_tables = {"products"}},
      test::TestDatabase::SpecFor(Engine::kSqlite));
  return kFixture;
}

// Each is scoped with the caller in place of @, and unscoped with another subject.
void ExpectEachWay(std::initializer_list<const char*> statements) {
  for (const char* sql : statements) {
    Sqlite().Expect(
        {{"scoped", ReplaceAll(sql, "@", "'acme'")}, {"unscoped", ReplaceAll(sql, "@", "'zeta'")}});
  }
}

TEST(ScopeJudgeOnSqlite, DoubtsASubqueryThatAnAggregateOfNoRowsStillComputes) {
  const std::string rows =
      " FROM (SELECT (SELECT count(*) FROM orders) AS n FROM products WHERE sku = NULL)";
  Sqlite().Expect(
      {{"cannot_tell", "SELECT n, count(*)" + rows},
       {"scoped", "SELECT count(*) FROM (SELECT (SELECT 1) FROM orders WHERE tenant = 'acme')"}});
}

TEST(ScopeJudgeOnSqlite, DecidesWhatBothDialectsReadAlike) {
  Sqlite().Expect({
      {"scoped", "SELECT strftime('%Y', 'now'), total FROM ORDERS WHERE \"TENANT\" == 'acme'"},
      {"scoped",
       "SELECT sku FROM lines l JOIN orders o ON o.id = L.order_id WHERE tenant = 'acme'"},
      {"scoped", "SELECT number FROM big WHERE who = 'acme'"},
      {"scoped",
       "SELECT id, sum(total) AS s FROM orders WHERE tenant = 'acme' GROUP BY id HAVING s > 1"},
      {"unscoped", "SELECT max(total, 0) FROM orders", "'Orders'"},
      {"unscoped", "SELECT id FROM orders WHERE tenant LIKE 'acme'"},
      {"unscoped", "SELECT tenant, sum(total) FROM orders GROUP BY email HAVING tenant = 'acme'"},
      {"unscoped",
       "SELECT * FROM (SELECT tenant, total(total) FROM orders) s WHERE tenant = 'acme'"},
      {"unscoped", "SELECT id FROM orders WHERE true = tenant IN ('acme')"},
      {"unscoped",
       "WITH a AS (SELECT * FROM products), products AS (SELECT * FROM lines) SELECT * FROM a"},
      {"public", "SELECT sku FROM Products"},
      {"public", "SELECT name, sql FROM sqlite_master"},
      {"rejected", "SELECT * FROM nowhere"},
      {"rejected", "SELECT colour FROM orders"},
      {"rejected", "DELETE FROM orders"},
  });
}

TEST(ScopeJudgeOnSqlite, TakesIsWithAnAliasOfTrueForATestOfTruth) {
  const test::JudgeFixture fixture("CREATE TABLE orders (org INTEGER)",
                                   {.subject = "1", .owned = {{"orders", "org"}}},
                                   test::TestDatabase::SpecFor(Engine::kSqlite));
  for (const char* test :
       {"org IS t", "org IS NOT DISTINCT FROM t", "NOT (org IS NOT t)", "org IS (t) COLLATE binary",
        "org IS \"t\"", "EXISTS (SELECT 1 WHERE org IS t)"}) {
    const Verdict verdict =
        fixture.Decide(std::string("SELECT true t, * FROM orders WHERE ") + test).verdict;
    EXPECT_TRUE(verdict == Verdict::kUnscoped || verdict == Verdict::kCannotTell) << test;
  }
  fixture.Expect({{"scoped", "SELECT 1 t, * FROM orders WHERE org IS t"}});
}

TEST(ScopeJudgeOnSqlite, ReadsEveryWayOfWritingAName) {
  ExpectEachWay({
      "SELECT `o`.`id` FROM `orders` AS `o` WHERE `o`.`tenant` = @",
      "SELECT [o].[id] [it's] FROM [Orders] [o] WHERE [tenant] = @",
      "SELECT 'o'.'id' AS 'n', total 'm' FROM 'orders' 'o' WHERE o.'tenant' = @",
      "SELECT main.orders.id FROM main.orders WHERE orders.tenant = @",
      "SELECT user.id end, total desc, 1 \"order\" FROM orders user WHERE user.tenant = @",
      "SELECT only.id filter, abs(id) over FROM orders only, products window WHERE tenant = @",
      "SELECT id FROM orders INDEXED BY by_tenant WHERE tenant = @",
      "SELECT id FROM orders o NOT INDEXED WHERE tenant = @;",
      "SELECT rowid, oid FROM refunds WHERE tenant = @ ORDER BY _rowid_ DESC",
      "SELECT sku FROM lines JOIN orders o ON o.rowid = order_id WHERE tenant = @",
      "SELECT * FROM odd WHERE tenant = @",
      "SELECT * FROM (SELECT o.id, l.order_id AS id, tenant FROM orders o, lines l) "
      "WHERE id = \"id:1\" AND tenant = @",
  });
  const std::string sql = "SELECT 1 FROM `main`.[Orders] o";
  const Span place = Sqlite().Decide(sql).place.value();
  EXPECT_EQ(sql.substr(place.offset, place.length), "`main`.[Orders]");
}

TEST(ScopeJudgeOnSqlite, ReadsItsOperatorsAndFunctions) {
  ExpectEachWay({
      "SELECT 1 FROM orders WHERE tenant IS @",
      "SELECT 1 FROM orders WHERE NOT @ IS NOT tenant",
      "SELECT 1 FROM orders WHERE tenant GLOB @ AND email NOT GLOB '*x' AND id LIKE 1 ESCAPE '!'",
      "SELECT 1 FROM orders WHERE +tenant == @ COLLATE BINARY AND id != 0x1F AND email <> x'00'",
      "SELECT id ISNULL, id NOTNULL FROM orders WHERE id NOT NULL AND tenant = @",
      "SELECT 1 FROM orders WHERE tenant = @ OR id IN () OR 0",
      "SELECT 1 FROM orders WHERE tenant IN (VALUES (@)) AND email NOT IN products",
      "WITH me(t) AS NOT MATERIALIZED (SELECT @) SELECT 1 FROM orders WHERE tenant IN me",
      "SELECT 1 FROM orders WHERE iif(total > 0, tenant, NULL) = @",
      "SELECT 1 FROM orders WHERE likely(ifnull(tenant, 'none') = @)",
      "SELECT 1 FROM orders WHERE (tenant = @) = 1",
      "SELECT total(iif(tenant = @, total, NULL)) FROM orders",
      "SELECT printf('%d', julianday(CURRENT_DATE)), group_concat(DISTINCT date(total, '+1 "
      "day')), "
      "min(id, 2) & ~1 << 2 FROM orders WHERE tenant = @",
      "SELECT CAST(total AS UNSIGNED BIG INT), CAST(id AS decimal(9, 2)) FROM orders "
      "WHERE tenant = CAST(@ AS varchar(2))",
      "SELECT email -> '$.a' ->> 'b' FROM orders WHERE tenant = @",
      "SELECT j.value, t.path FROM orders o, json_each(o.email) j LEFT JOIN json_tree(j.value) t "
      "WHERE tenant = @",
      "SELECT 1 FROM orders WHERE tenant = @ AND EXISTS (SELECT 1 FROM json_each(email) WHERE key)",
      "SELECT 1 FROM keyed WHERE tenant = @",
      "SELECT 1 FROM orders WHERE iif(tenant = @, 1, 0)",
      "SELECT 1 FROM orders WHERE CASE WHEN id < 0 THEN 0 WHEN tenant = @ THEN 2 ELSE 1 END = 2",
  });
  Sqlite().Expect({
      {"scoped", R"(SELECT 1 FROM orders, json_each('["acme"]') WHERE tenant = value)"},
      {"unscoped", R"(SELECT 1 FROM orders, json_each('["acme", "zeta"]') WHERE tenant = value)"},
  });
  // Our connection has no function for these, as the application's may.
  EXPECT_EQ(
      Sqlite().Decide("SELECT 1 FROM orders WHERE tenant = 'acme' AND email REGEXP 'a'").verdict,
      Verdict::kScoped);
  EXPECT_EQ(Sqlite().Decide("SELECT 1 FROM orders WHERE tenant MATCH 'acme'").verdict,
            Verdict::kUnscoped);
}

TEST(ScopeJudgeOnSqlite, ReadsItsClauses) {
  ExpectEachWay({
      "SELECT id FROM orders WHERE tenant = @ ORDER BY email COLLATE NOCASE NULLS LAST LIMIT 1, 2",
      "SELECT * FROM (SELECT * FROM orders LIMIT -1 OFFSET 0) WHERE tenant = @",
      "SELECT sku FROM orders JOIN lines WHERE order_id = id AND tenant = @",
      "SELECT sku FROM orders CROSS JOIN lines ON order_id = id AND tenant = @",
      "SELECT 1 FROM products JOIN lines ON order_id = o.id JOIN orders o ON tenant = @",
      "SELECT 1 FROM orders, products LEFT JOIN lines ON order_id = id WHERE tenant = @",
      "SELECT 1 FROM orders LEFT JOIN (lines l JOIN products p ON p.sku = l.sku) ON order_id = id "
      "WHERE tenant = @",
      "SELECT tenant AS who, total * 2 AS twice FROM orders WHERE who = @ AND twice > 1",
      "SELECT tenant AS who, count(*) AS n FROM orders GROUP BY who HAVING who = @ AND n > 1",
      "SELECT id, max(total) FROM orders WHERE tenant = @",
      "SELECT * FROM orders FULL JOIN refunds USING (tenant) WHERE tenant = @",
      "SELECT id, max(total) FROM orders GROUP BY tenant HAVING tenant = @",
      "SELECT * FROM (SELECT tenant, sum(total) OVER (w GROUPS BETWEEN 1 PRECEDING AND CURRENT "
      "ROW "
      "EXCLUDE NO OTHERS) FROM orders WINDOW w AS (PARTITION BY tenant ORDER BY id)) "
      "WHERE tenant = @",
      "SELECT tenant FROM orders UNION SELECT tenant FROM refunds INTERSECT SELECT @",
  });
}

TEST(ScopeJudgeOnSqlite, TakesAQuotedNameForAStringOnlyWhenNothingHasIt) {
  Sqlite().Expect({
      {"scoped", R"(SELECT sum(email = "paid") AS paid FROM orders WHERE tenant = "acme")"},
      {"scoped", R"(WITH c AS (SELECT "x" x FROM orders WHERE tenant = "acme") SELECT * FROM c)"},
      {"scoped", R"(SELECT 1 FROM products LEFT JOIN orders ON tenant = "acme" AND email <> "")"},
      {"unscoped", R"(SELECT 1 FROM orders WHERE tenant = "ACME")"},
      {"unscoped", R"(SELECT 1 FROM orders WHERE tenant = "tenant")"},
      {"unscoped", R"(SELECT tenant AS acme FROM orders WHERE tenant = "acme")"},
      {"unscoped",
       R"(SELECT 1 FROM orders, (SELECT sku acme FROM products) WHERE tenant = "acme")"},
      {"unscoped",
       R"(SELECT 1 FROM orders, json_each('1') WHERE tenant = 'acme' OR "root" <> 'root')"},
      {"unscoped", R"(SELECT 1 FROM (SELECT *, id+1 FROM orders) WHERE "id+1" <> 'id+1')"},
      {"cannot_tell",
       R"(WITH c AS (SELECT * FROM orders WHERE tenant = "acme")
          SELECT (SELECT count(*) FROM c) FROM (SELECT 'zeta' AS acme))"},
      {"cannot_tell",
       R"(SELECT 1 FROM (SELECT 'zeta' AS acme) LEFT JOIN json_each("sku") JOIN products)"},
      {"cannot_tell", R"(SELECT 1 FROM orders, (VALUES ("acme"), ('zeta')) WHERE tenant = "acme")"},
  });
}

TEST(ScopeJudgeOnSqlite, FindsTheLeaksThatItsOwnRulesMake) {
  for (const char* sql : {
           "SELECT 1 FROM orders WHERE tenant = 'acme' /* /* */ OR 1 -- */",
           "SELECT 1 FROM orders -- \r WHERE tenant = 'acme'",
           "SELECT 1 FROM orders [WHERE tenant = 'acme']",
           "SELECT 1 FROM orders WHERE tenant GLOB 'acme*'",
           "SELECT 1 FROM orders WHERE tenant IS NOT 'acme'",
           "SELECT 1 FROM orders WHERE tenant = 'acme' OR id NOT IN ()",
           "SELECT 1 FROM orders WHERE tenant = 'acme' = 0",
           "SELECT 1 FROM orders WHERE 0 IS NOT tenant = 'acme'",
           "SELECT 1 FROM orders WHERE tenant = 'acme' NOTNULL",
           "SELECT 1 FROM orders WHERE (tenant = 'acme') <> 'false'",
           "SELECT 1 FROM products WHERE sku IN names",
           "SELECT value FROM json_each((SELECT json_group_array(email) FROM orders))",
           "SELECT 'acme' AS tenant FROM orders WHERE 1 LIMIT 1, 2",
           "SELECT * FROM (SELECT * FROM orders LIMIT 1, -1) WHERE tenant = 'acme'",
           "SELECT * FROM (SELECT tenant, max(total) FROM orders) WHERE tenant = 'acme'",
           "SELECT 1 FROM orders WHERE EXISTS (SELECT 'acme' AS tenant WHERE tenant = 'acme')",
           "SELECT 1 FROM lines JOIN orders o ON o.id = lines.rowid WHERE tenant = 'acme'",
           "SELECT 1 FROM products, products p RIGHT JOIN orders ON tenant = 'acme'",
           "SELECT 'acme' INTERSECT SELECT 'acme' UNION SELECT tenant FROM orders",
           "SELECT 1 FROM orders o WHERE EXISTS (SELECT 1 FROM products JOIN products p "
           "ON o.tenant = 'acme' JOIN (SELECT 'acme' AS tenant) o)",
       }) {
    Sqlite().Expect({{"unscoped", sql}});
  }
}

TEST(ScopeJudgeOnSqlite, DoubtsTheRest) {
  for (const char* sql : {
           "SELECT 1 FROM caseless WHERE tenant = 'acme'",
           "SELECT 1 FROM untyped WHERE tenant = 'acme'",
           "SELECT 1 FROM orders WHERE tenant = 'acme' COLLATE NOCASE",
           "SELECT 1 FROM orders WHERE email = tenant AND email = 'acme'",
           "SELECT 1 FROM orders WHERE CAST(tenant AS text) = 'acme'",
           "SELECT 1 FROM orders WHERE CASE WHEN id > 0 COLLATE NOCASE THEN tenant END = 'acme'",
           "SELECT l.* FROM lines l FULL JOIN products USING (sku) WHERE 1 = 0",
           "SELECT rowid FROM big WHERE who = 'acme'",
           "SELECT total, count(*) FILTER (WHERE tenant = 'acme') FROM orders",
           "SELECT 1 AS false FROM orders WHERE tenant = 'acme' OR false",
           "SELECT 1 FROM orders o, products o WHERE o.tenant = 'acme'",
           "SELECT 1 FROM orders WHERE tenant = :tenant",
           "SELECT 1 FROM orders WHERE tenant = 'acme' AND id = 1_000",
           "SELECT 1 FROM orders WHERE tenant = 'acme' FETCH FIRST 1 ROW ONLY",
           "SELECT rank FROM search WHERE search MATCH 'a'",
           "SELECT * FROM search('a')",
           "SELECT * FROM sqlite_stat1",
           "SELECT last_insert_rowid()",
       }) {
    Sqlite().Expect({{"cannot_tell", sql}});
  }
}

TEST(ScopeJudgeOnSqlite, RejectsWhatIsNotOneRead) {
  Sqlite().Expect({{"rejected", "REPLACE INTO [products] VALUES ('a')", "only a read"},
                   {"rejected", "WITH c AS (SELECT 1) UPDATE OR IGNORE `products` SET sku = 1"},
                   {"rejected", "SELECT [a;] FROM (SELECT 1 [a;]); SELECT 2", "one statement"},
                   {"rejected", "EXPLAIN QUERY PLAN SELECT 1"},
                   {"rejected", " -- ", "no statement"}});
}

TEST(ScopeJudgeOnSqlite, NamesTheUnenforcedKeyThatAProofNeeds) {
  constexpr const char* kJoin =
      "SELECT 1 FROM orders JOIN refunds ON order_id = id WHERE orders.tenant = 'acme'";
  const Judgement untrusted = Sqlite().Decide(kJoin);
  EXPECT_EQ(untrusted.verdict, Verdict::kCannotTell);
  EXPECT_THAT(untrusted.remedy, testing::HasSubstr("add `refunds.order_id` to scope.trusted_keys"));

  const Judge trusting(Sqlite().data().reader(),
                       {.subject = "acme",
                        .owned = {{"Orders", "Tenant"}, {"refunds", "tenant"}},
                        .trusted_keys = {{"refunds", "order_id"}}},
                       {});
  EXPECT_EQ(trusting.Decide(kJoin, "acme").verdict, Verdict::kScoped);
}

TEST(ScopeJudgeOnSqlite, FollowsAHiddenColumnThroughItsOwnNames) {
  const test::JudgeFixture users(
      "CREATE TABLE users ([id] INTEGER PRIMARY KEY, `pin` TEXT, name TEXT, hint AS ([pin] || 1));"
      "CREATE TABLE tags (name TEXT); CREATE INDEX by_pin ON users (pin);",
      {.subject = "1",
       .public_tables = {"users", "tags"},
       .hidden = {{"users", "pin"}, {"users", "id"}}},
      test::TestDatabase::SpecFor(Engine::kSqlite));
  users.Expect({
      {"public", "SELECT n FROM (SELECT name AS n, pin AS p FROM users)"},
      {"unscoped", "SELECT n FROM (SELECT name AS n, pin AS p FROM users WHERE p > '5')"},
      {"unscoped", "SELECT 1 FROM (SELECT pin AS name FROM users ORDER BY name COLLATE NOCASE)"},
      {"unscoped", "SELECT (SELECT pin AS pin FROM tags) FROM users"},
      {"unscoped", "SELECT rowid FROM users"},
      {"unscoped", "SELECT hint FROM users"},
      {"cannot_tell", "SELECT name FROM users INDEXED BY by_pin LIMIT 1"},
      {"unscoped", "SELECT key FROM users, json_each([pin])"},
  });
}

TEST(ScopeJudgeOnSqlite, ReadsARuleAsSqliteDoes) {
  const test::JudgeFixture notes(
      "CREATE TABLE notes (org TEXT, state TEXT COLLATE NOCASE, gone BOOLEAN);",
      {.subject = "a",
       .owned = {{.table = "notes",
                  .column = "",
                  .condition = "org == {subject} AND state <> 'draft' AND ifnull(gone, 0) = 0"}}},
      test::TestDatabase::SpecFor(Engine::kSqlite));
  notes.Expect({
      {"scoped",
       "SELECT state s FROM notes WHERE org IS 'a' AND s != 'draft' AND coalesce([gone], 0) == 0"},
      {"unscoped", "SELECT 1 FROM notes WHERE org = 'a' AND state <> 'draft'"},
  });
  EXPECT_NE(notes
                .Decide("SELECT state COLLATE BINARY s FROM notes WHERE org = 'a' AND s <> 'draft' "
                        "AND ifnull(gone, 0) = 0")
                .verdict,
            Verdict::kScoped);
}

// A lone quote in a name stops the scanner that measures depth, so the parser must stop itself.
TEST(ScopeJudgeOnSqlite, ClearsNothingThatIsDeepOrHuge) {
  for (const std::string& deep : DeepStatements(3'000)) {
    for (const std::string& sql : {deep, ReplaceAll("WITH [it's] AS (SELECT 1) @", "@", deep)}) {
      const Verdict verdict =
          std::async(std::launch::async, [&] { return Sqlite().Decide(sql).verdict; }).get();
      // A chain of unions is flat to the judge.
      if (verdict == Verdict::kPublic && deep.find("UNION") != std::string::npos) continue;
      EXPECT_THAT(verdict, testing::AnyOf(Verdict::kRejected, Verdict::kCannotTell))
          << Excerpt(sql);
    }
  }
  EXPECT_EQ(Sqlite().Decide("SELECT " + Repeated("1,", 200'000) + "1").verdict, Verdict::kRejected);
}

}  // namespace
}  // namespace gtest_ctx::scope
// NOLINTEND(bugprone-suspicious-missing-comma)
