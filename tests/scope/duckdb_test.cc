#include <gtest/gtest.h>

#include <string>
#include <utility>
#include <vector>

#include "scope/duckdb/known_keys.h"
#include "scope/duckdb/serialized.h"
#include "scope/syntax.h"
#include "tests/scope/judge_fixture.h"

namespace gtest_ctx::scope {
namespace {

const test::JudgeFixture& DuckDb() {
  static const test::JudgeFixture kFixture(
      R"(
      CREATE TABLE Orders (id INTEGER PRIMARY KEY, Org INTEGER NOT NULL, total DECIMAL(9, 2),
                           status ENUM('new', 'paid'), placed DATE, tags VARCHAR[],
                           ship STRUCT(org INTEGER, city VARCHAR), UNIQUE (id, Org));
      CREATE TABLE lines (order_id INTEGER NOT NULL REFERENCES Orders (id), sku VARCHAR, n INTEGER);
      CREATE TABLE refunds (order_id INTEGER NOT NULL, org INTEGER NOT NULL,
                            FOREIGN KEY (order_id, org) REFERENCES Orders (id, Org));
      CREATE TABLE rates (org INTEGER, since DATE, rate DOUBLE);
      CREATE TABLE users (org INTEGER, name VARCHAR, Secret VARCHAR, hint AS (Secret[1:2]));
      CREATE TABLE texts (org VARCHAR, loose VARCHAR COLLATE nocase, n INTEGER);
      CREATE TABLE notes (org INTEGER, kind VARCHAR, until DATE);
      CREATE TABLE products (sku VARCHAR PRIMARY KEY, price INTEGER);
      CREATE SCHEMA old;
      CREATE TABLE old.products (org INTEGER);
      CREATE VIEW old.stock AS FROM products;
      CREATE VIEW latest (number, who) AS FROM Orders SELECT id, org
        QUALIFY row_number() OVER (PARTITION BY org ORDER BY placed DESC) = 1;
      CREATE VIEW by_status AS PIVOT Orders ON status IN ('new', 'paid') USING sum(total) GROUP BY org;
      CREATE MACRO net(x, rate := 0.2) AS x * (1 - rate);
      CREATE MACRO is_ours(x) AS x = 1;
      CREATE MACRO spent(who) AS (SELECT sum(total) FROM Orders WHERE org = who);
      CREATE MACRO dearest() AS (SELECT max(price) FROM products);
      CREATE MACRO orders_of(who) AS TABLE FROM Orders WHERE org = who;
      CREATE MACRO reverse(x) AS (SELECT max(name) FROM users);)",
      {.subject = "1",
       .owned = {{"Orders", "Org"},
                 {"lines", "order_id", {{"Orders", "id"}}},
                 {"refunds", "org"},
                 {"rates", "org"},
                 {"users", "org"},
                 {"texts", "org"},
                 {"old.products", "org"},
                 {.table = "notes",
                  .column = "",
                  .condition = "(org = {subject} OR kind = 'all') AND until > current_date"}},
       .public_tables = {"products"},
       .hidden = {{"users", "Secret"}}},
      test::TestDatabase::SpecFor(Engine::kDuckDb));
  return kFixture;
}

TEST(ScopeJudgeOnDuckDb, ReadsFromFirstAndNamesInAnyCase) {
  DuckDb().Expect({
      {"scoped", "FROM ORDERS WHERE \"ORG\" == 1"},
      {"scoped", "FROM main.orders o JOIN lines ON o.id = order_id SELECT sku, WHERE org = 1"},
      {"scoped", "FROM orders o JOIN refunds r ON r.order_id = o.id WHERE o.org = 1"},
      {"scoped", "SELECT who: org FROM o: orders WHERE o.org = 1 ORDER BY ALL LIMIT 10%"},
      {"unscoped", "FROM orders SELECT id", "'Orders'"},
      {"unscoped", "FROM (FROM orders LIMIT 10%) WHERE org = 1"},
      {"public", "FROM products"},
      {"rejected", "FROM nowhere", "no table"},
      {"rejected", "SELECT colour FROM orders", "no column"},
      {"cannot_tell", "SELECT org FROM orders, rates", "ambiguous"},
      {"cannot_tell", "SELECT count(*) OVER () AS org FROM orders, rates WHERE org = 1"},
      {"unscoped", "FROM orders WHERE org IN (1, NULL) AND org = 2"},
      {"scoped", "FROM orders WHERE org IN (1, 1)"},
      {"rejected", "SELECT nothing(1)", "no function"},
      {"rejected", "SELEC 1"},
      {"rejected", "FROM products; FROM orders"},
      {"rejected", "DELETE FROM orders"},
      {"rejected", "WITH gone AS (DELETE FROM orders RETURNING *) SELECT 1", "DELETE"},
  });
}

TEST(ScopeJudgeOnDuckDb, PrefersAColumnToAnAliasAsDuckDbDoes) {
  DuckDb().Expect({
      {"scoped", "SELECT org AS who, who + 1 FROM orders WHERE who = 1"},
      {"scoped", "SELECT id AS org FROM orders WHERE org = 1"},
      {"scoped", "SELECT max(id) AS org FROM orders GROUP BY org HAVING org = 1"},
      {"scoped", "SELECT sum(total) AS total FROM orders WHERE org = 1 HAVING sum(total) > total"},
      {"scoped", "FROM (SELECT id AS org, org FROM orders) WHERE org_1 = 1"},
      {"scoped", "FROM (SELECT DISTINCT ON (org) * FROM orders ORDER BY placed) WHERE org = 1"},
      {"unscoped", "FROM (SELECT id AS org, org FROM orders) WHERE org = 1"},
      {"unscoped", "SELECT id AS org FROM orders GROUP BY id HAVING org = 1"},
      {"unscoped",
       "FROM (SELECT DISTINCT ON (org) org AS a, status AS org FROM orders) WHERE a = 1"},
      {"unscoped", "FROM orders WHERE EXISTS (SELECT 1 AS org WHERE org = 1)"},
      {"unscoped", "FROM orders WHERE EXISTS (FROM (SELECT 1 AS org), (SELECT 0 WHERE org = 1))"},
      {"unscoped", "FROM orders WHERE ship.org = 1"},
      {"unscoped",
       "FROM orders ship WHERE EXISTS (FROM (SELECT {'org': 1} AS ship) WHERE ship.org = 1)"},
      {"unscoped", "FROM (SELECT unnest(ship), org FROM orders) WHERE org = 1"},
  });
}

TEST(ScopeJudgeOnDuckDb, FollowsGroupByAllAndQualify) {
  DuckDb().Expect({
      {"scoped", "FROM (SELECT org, status, sum(total) FROM orders GROUP BY ALL) WHERE org = 1"},
      {"scoped", "SELECT count() FILTER (org = 1) FROM orders"},
      {"scoped",
       "FROM orders QUALIFY rank() OVER (PARTITION BY org ORDER BY total) = 1 AND org = 1"},
      {"scoped",
       "SELECT DISTINCT ON (status) id, rank() OVER (ORDER BY total) AS r FROM orders "
       "WHERE org = 1 QUALIFY r < 3 ORDER BY placed, 1 LIMIT 5"},
      {"scoped",
       "FROM lines JOIN (SELECT arg_max(id, total) AS order_id FROM orders WHERE org = 1) "
       "USING (order_id)"},
      {"unscoped", "FROM (SELECT max(org) AS o, status FROM orders GROUP BY ALL) WHERE o = 1"},
      {"unscoped", "SELECT count() FILTER (org = 1) FROM orders GROUP BY ALL HAVING total > 0"},
      {"unscoped", "FROM orders QUALIFY rank() OVER (ORDER BY total) = 1 AND org = 1"},
      {"unscoped",
       "FROM (SELECT org, sum(total) FROM orders GROUP BY ROLLUP (org)) WHERE org IS NULL"},
  });
}

TEST(ScopeJudgeOnDuckDb, ReadsWhateverGroupByAllMayGroupBy) {
  DuckDb().Expect({
      {"unscoped",
       "SELECT count() FROM (SELECT secret IN (SELECT 'z') FROM users WHERE org = 1 GROUP BY ALL)",
       "hidden"},
      {"unscoped",
       "SELECT c FROM (SELECT secret || (SELECT ''), count() c FROM users WHERE org = 1 GROUP BY "
       "ALL)",
       "hidden"},
      {"unscoped",
       "SELECT c FROM (SELECT (SELECT secret), count() c FROM users WHERE org = 1 GROUP BY ALL)",
       "hidden"},
      {"unscoped", "SELECT count() FILTER (org = 1), (SELECT total) FROM orders GROUP BY ALL"},
      {"scoped", "SELECT name || (SELECT ''), count() FROM users WHERE org = 1 GROUP BY ALL"},
      {"scoped",
       "SELECT status, sum(total) / (SELECT sum(total) FROM orders WHERE org = 1) FROM orders "
       "WHERE org = 1 GROUP BY ALL"},
      {"scoped", "SELECT sum(total) FILTER (org = 1) FROM orders GROUP BY ALL"},
  });
}

TEST(ScopeJudgeOnDuckDb, TellsAStarAmongKeysFromOrderByAll) {
  const std::string from = " name FROM (SELECT secret, name FROM users WHERE org = 1) u ";
  DuckDb().Expect({
      {"scoped", "SELECT" + from + "ORDER BY ALL LIMIT 1"},
      {"unscoped", "SELECT" + from + "ORDER BY COLUMNS(*), name LIMIT 1", "hidden"},
      {"unscoped", "SELECT" + from + "ORDER BY name, COLUMNS(u.*) LIMIT 1", "hidden"},
      {"unscoped", "SELECT DISTINCT ON (COLUMNS(*))" + from, "hidden"},
  });
}

TEST(ScopeJudgeOnDuckDb, SaysWhereAFilterMustGo) {
  for (const auto& [sql, advice] : std::vector<std::pair<std::string, std::string>>{
           {"FROM orders QUALIFY rank() OVER (ORDER BY total) = 1 AND org = 1", "filter in WHERE"},
           {"SELECT stats(total) FROM orders WHERE org = 1", "whatever the filter"},
           {"FROM orders WHERE org = 1 USING SAMPLE 5", "in a subquery"},
           {"SUMMARIZE orders", "can take a query"},
           {"FROM latest", "or filter the view"},
           {"FROM rates AS \"pivot\"", "`\"pivot\".org = '1'`"}}) {
    const std::string remedy = DuckDb().Decide(sql).remedy;
    EXPECT_NE(remedy.find(advice), std::string::npos) << sql << ": " << remedy;
  }
}

TEST(ScopeJudgeOnDuckDb, WritesOutStars) {
  DuckDb().Expect({
      {"scoped", "SELECT * EXCLUDE (secret, hint) FROM users WHERE org = 1"},
      {"scoped", "SELECT * EXCLUDE (hint) REPLACE ('x' AS secret) FROM users WHERE org = 1"},
      {"scoped", "FROM (SELECT * RENAME (org AS who) FROM orders) WHERE who = 1"},
      {"scoped",
       "SELECT max(COLUMNS('^(org|name)$')), COLUMNS(['NAME']) FROM users WHERE org = 1 GROUP BY "
       "ALL"},
      {"scoped",
       "SELECT * LIKE 'na%', concat(*COLUMNS(lambda c: c IN ('org'))) FROM users WHERE org = 1"},
      {"scoped", "FROM orders WHERE COLUMNS('Org|id') = 1"},
      {"scoped", "SELECT ship.*, o FROM orders o WHERE org = 1"},
      {"unscoped", "SELECT * EXCLUDE (secret) FROM users WHERE org = 1", "hidden"},
      {"unscoped", "SELECT COLUMNS('^S') FROM users WHERE org = 1", "hidden"},
      {"unscoped", "SELECT u FROM users u WHERE org = 1", "hidden"},
      {"unscoped", "SELECT name FROM (FROM users WHERE org = 1 ORDER BY ALL LIMIT 1)", "hidden"},
      {"unscoped", "FROM (SELECT * REPLACE (1 AS org) FROM orders) WHERE org = 1"},
      {"unscoped", "FROM orders WHERE COLUMNS('org|id') = 1"},
      {"cannot_tell", "SELECT COLUMNS('(a*)*b') FROM products", "COLUMNS()"},
  });
}

TEST(ScopeJudgeOnDuckDb, FollowsItsJoins) {
  DuckDb().Expect({
      {"scoped",
       "FROM orders o ASOF JOIN rates r ON o.org = r.org AND placed >= since WHERE o.org = 1"},
      {"scoped",
       "FROM orders ASOF LEFT JOIN rates r(org, placed) USING (org, placed) WHERE org = 1"},
      {"scoped", "FROM lines SEMI JOIN orders ON id = order_id AND org = 1"},
      {"scoped", "FROM orders ANTI JOIN lines ON id = order_id WHERE org = 1"},
      {"scoped", "FROM orders FULL JOIN rates USING (org) WHERE org = 1"},
      {"scoped", "FROM orders o, (FROM lines WHERE order_id = o.id), unnest(tags) t WHERE org = 1"},
      {"scoped", "FROM orders_of(1) POSITIONAL JOIN products"},
      {"unscoped",
       "FROM orders o ASOF JOIN rates r ON placed >= since WHERE o.org = 1 AND r.org = 1",
       "'rates'"},
      {"unscoped", "FROM products SEMI JOIN lines USING (sku)"},
      {"unscoped", "FROM lines ANTI JOIN orders ON id = order_id AND org = 1", "'lines'"},
      {"unscoped", "FROM orders POSITIONAL JOIN products WHERE org = 1"},
  });
}

TEST(ScopeJudgeOnDuckDb, FollowsPivots) {
  DuckDb().Expect({
      {"scoped",
       "PIVOT (FROM orders WHERE org = 1) ON status, year(placed) USING sum(total) GROUP BY id"},
      {"scoped",
       "FROM orders PIVOT (sum(total) FOR status IN ('new', 'paid')) WHERE org = 1 AND paid > 0"},
      {"scoped", "SELECT paid FROM by_status WHERE org = 1"},
      {"scoped",
       "FROM (UNPIVOT lines ON n INTO NAME k VALUE v) SEMI JOIN orders_of(1) ON id = order_id"},
      {"unscoped", "PIVOT orders ON status USING sum(total)"},
      {"unscoped", "FROM (PIVOT orders ON status USING sum(total) GROUP BY org) WHERE org = 1"},
      {"unscoped",
       "FROM orders PIVOT (max(org) FOR status IN ('new' AS org) GROUP BY placed) WHERE org = 1"},
      {"unscoped", "FROM orders UNPIVOT (org FOR k IN (id, org)) WHERE org = 1"},
      {"unscoped", "SELECT k FROM users UNPIVOT (v FOR k IN (name, secret)) WHERE org = 1",
       "hidden"},
  });
}

TEST(ScopeJudgeOnDuckDb, MarksTheTableInAPivotThatWasRewritten) {
  const std::string sql = "FROM (PIVOT products ON sku USING max(price)), rates";
  const Ruling ruling = DuckDb().Decide(sql);
  ASSERT_TRUE(ruling.place.has_value()) << ruling.reason;
  EXPECT_EQ(sql.substr(ruling.place->offset, ruling.place->length), "rates");
}

TEST(ScopeJudgeOnDuckDb, FollowsViewsAndMacrosAsDuckDbExpandsThem) {
  DuckDb().Expect({
      {"scoped", "SELECT number FROM latest WHERE who = 1"},
      {"scoped",
       "SELECT net(total), total.net(rate := 0), spent(1) FROM orders WHERE is_ours(org)"},
      {"scoped", "FROM orders_of(1) o JOIN lines ON o.id = order_id"},
      {"scoped", "SELECT spent(org) FROM rates WHERE org = 1"},
      {"public", "SELECT dearest()"},
      {"unscoped", "FROM latest WHERE number = 1", "the view 'latest'"},
      {"unscoped", "FROM old.stock", "'old.products'"},
      {"unscoped", "FROM orders_of(2)", "the macro orders_of()"},
      {"unscoped", "SELECT reverse(sku) FROM products", "'users'"},
      // In each of these, the macro compares orders.org with itself.
      {"unscoped", "SELECT spent(org) FROM orders WHERE org = 1"},
      {"unscoped", "FROM rates WHERE org = 1 AND spent(org) > 0"},
      {"unscoped", "FROM rates, orders_of(org) WHERE rates.org = 1"},
      {"unscoped", "WITH products AS (SELECT total AS price FROM orders) SELECT dearest()"},
  });
}

TEST(ScopeJudgeOnDuckDb, FollowsListsSetsAndSamples) {
  DuckDb().Expect({
      {"scoped",
       "SELECT [t.upper() FOR t IN tags IF t <> ''], ship.city, unnest(tags) FROM orders WHERE org "
       "IN [1]"},
      {"scoped", "FROM (SELECT unnest(tags) AS tag, org FROM orders) WHERE org = ANY ([1])"},
      {"scoped",
       "FROM (SELECT id, org FROM orders UNION ALL BY NAME SELECT org, rate FROM rates) WHERE org "
       "= 1"},
      {"scoped", "FROM (FROM orders WHERE org = 1) USING SAMPLE 5"},
      {"scoped",
       "WITH RECURSIVE r AS (SELECT id FROM orders WHERE org = 1 UNION SELECT order_id "
       "FROM lines, r WHERE order_id = id) FROM r"},
      {"unscoped",
       "SELECT list_transform([1], lambda x: x + secret.len()) FROM users WHERE org = 1", "hidden"},
      {"unscoped", "FROM orders WHERE list_filter([1], lambda org: org = 1) <> []"},
      {"unscoped",
       "FROM (SELECT id, org FROM orders UNION ALL SELECT org, 1 FROM rates) WHERE org = 1"},
      {"unscoped", "FROM orders WHERE org = 1 USING SAMPLE 5"},
      {"cannot_tell", "FROM orders WHERE org = 1 USING SAMPLE 10%"},
  });
}

TEST(ScopeJudgeOnDuckDb, MindsImplicitCastsAndCollations) {
  DuckDb().Expect({
      {"scoped", "FROM orders WHERE org = '1'"},
      {"scoped", "FROM orders WHERE (org, id) = (1, 5)"},
      {"scoped", "FROM texts WHERE org LIKE '1'"},
      {"unscoped", "FROM texts WHERE org = 1"},  // So is '01'.
      {"unscoped", "FROM texts WHERE org IN ('1', NULL::INTEGER)"},
      {"unscoped", "FROM texts WHERE org LIKE '\\1'"},
      {"cannot_tell", "FROM texts WHERE org = '1' COLLATE noaccent"},
      {"cannot_tell", "FROM texts WHERE org = loose AND loose = '1'"},
  });
}

TEST(ScopeJudgeOnDuckDb, MeetsAWhereRule) {
  DuckDb().Expect({
      {"scoped", "FROM notes WHERE kind = 'all' AND until > current_date"},
      {"unscoped", "FROM notes WHERE until > current_date"},
  });
}

TEST(ScopeJudgeOnDuckDb, ClearsOnlyWhatIsListed) {
  DuckDb().Expect({
      {"public", "DESCRIBE orders"},
      {"public", "SHOW TABLES"},
      {"public", "SELECT column_name FROM information_schema.columns WHERE table_name = 'Orders'"},
      {"public", "SELECT table_name, sql FROM duckdb_tables()"},
      {"public", "SELECT range, current_date - INTERVAL 1 DAY FROM range(3) r"},
      {"scoped", "SUMMARIZE FROM orders WHERE org = 1"},
      {"unscoped", "SUMMARIZE orders"},
      {"unscoped", "SELECT stats(total) FROM orders WHERE org = 1"},
      {"unscoped", "FROM query_table('orders')"},
      {"unscoped", "FROM pragma_storage_info('orders')"},
      {"cannot_tell", "FROM query('FROM orders WHERE org = 1')", "query()"},
      {"cannot_tell", "FROM duckdb_tables()", "estimated_size"},
      {"cannot_tell", "FROM duckdb_sequences()"},
      {"cannot_tell", "FROM pg_class"},
      {"cannot_tell", "SELECT rowid FROM orders WHERE org = 1", "rowid"},
      {"cannot_tell", "SELECT bitstring_agg(id) FROM orders WHERE org = 1", "bitstring_agg()"},
      {"cannot_tell", "SELECT getvariable('x')"},
      {"cannot_tell", "FROM 'orders.csv'", "file"},
      {"cannot_tell", "FROM orders WHERE org = $1"},
      {"cannot_tell", "FROM products AT (VERSION => 1)", "at_clause"},
      {"cannot_tell", "PRAGMA storage_info('orders')"},
  });
  EXPECT_EQ(DuckDb().Decide("PRAGMA table_info('orders');").verdict, Verdict::kPublic);
}

TEST(ScopeJudgeOnDuckDb, DoubtsEverythingWhenAMacroTakesThePlaceOfSyntax) {
  const test::JudgeFixture fixture(
      "CREATE TABLE t (org INTEGER); CREATE MACRO array_extract(a, b) AS (SELECT max(org) FROM t)",
      {.subject = "1", .owned = {{"t", "org"}}}, test::TestDatabase::SpecFor(Engine::kDuckDb));
  fixture.Expect({{"cannot_tell", "SELECT [1][1]", "array_extract"}});
}

TEST(ScopeJudgeOnDuckDb, NoticesAKeyOrANodeThatItDoesNotKnow) {
  Tree statement = {{"node", duckdb::ParseWithDuckDb("SELECT a FROM t").tree}};
  EXPECT_EQ(duckdb::FindUnknownPart(statement), std::nullopt);
  statement["node"]["select_list"][0]["filter"] = nullptr;
  EXPECT_EQ(duckdb::FindUnknownPart(statement), "'filter' of COLUMN_REF");
  statement["node"]["select_list"][0]["class"] = "NEW";
  EXPECT_EQ(duckdb::FindUnknownPart(statement), "NEW");
}

TEST(ScopeJudgeOnDuckDb, GivesUpOnAliasesThatDoubleAtEachStep) {
  std::string sql = "SELECT price AS a0";
  for (int i = 0; i < 60; ++i) {
    const std::string last = "a" + std::to_string(i);
    sql += ", " + last + " + " + last + " AS a" + std::to_string(i + 1);
  }
  DuckDb().Expect({{"cannot_tell", sql + " FROM products", "intricate"}});
}

}  // namespace
}  // namespace gtest_ctx::scope
