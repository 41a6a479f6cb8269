#include <gtest/gtest.h>

#include "tests/scope/judge_fixture.h"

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
      CREATE VIEW odd AS SELECT [Id], [Tenant] FROM Orders;)",
      {.subject = "acme",
       .owned = {{"Orders", "Tenant"},
                 {"lines", "order_id", {{"Orders", "Id"}}},
                 {"refunds", "tenant"},
                 {"caseless", "tenant"},
                 {"untyped", "tenant"}},
       .public_tables = {"products"}},
      test::TestDatabase::SpecFor(Engine::kSqlite));
  return kFixture;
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

TEST(ScopeJudgeOnSqlite, DoubtsTheRest) {
  for (const char* sql : {
           "SELECT 1 FROM caseless WHERE tenant = 'acme'",
           "SELECT 1 FROM untyped WHERE tenant = 'acme'",
           "SELECT 1 FROM orders WHERE tenant = 'acme' COLLATE NOCASE",
           "SELECT 1 FROM orders WHERE email = tenant AND email = 'acme'",
           "SELECT 1 FROM orders WHERE tenant = \"acme\"",
           "SELECT 1 FROM orders WHERE CAST(tenant AS text) = 'acme'",
           "SELECT 1 FROM orders JOIN refunds ON order_id = id WHERE orders.tenant = 'acme'",
           "SELECT 1 FROM orders WHERE tenant = 'acme' /* /* */ OR 1 -- */",
           "SELECT 1 FROM orders -- \r WHERE tenant = 'acme'",
           "SELECT 1 FROM orders WHERE CASE WHEN id > 0 COLLATE NOCASE THEN tenant END = 'acme'",
           "SELECT l.* FROM lines l FULL JOIN products USING (sku) WHERE 1 = 0",
           "SELECT 1 FROM `orders`",
           "SELECT [sku] FROM products",
           "SELECT 1 FROM products WHERE sku IN lines",
           "SELECT 1 FROM orders LIMIT 1, 2",
           "SELECT rowid FROM orders WHERE tenant = 'acme'",
           "SELECT total, count(*) FILTER (WHERE tenant = 'acme') FROM orders",
           "SELECT 1 FROM odd WHERE tenant = 'acme'",
           "SELECT 1 FROM orders WHERE EXISTS (SELECT 'acme' AS tenant WHERE tenant = 'acme')",
           "SELECT 1 FROM products, orders RIGHT JOIN lines ON 1",
           "SELECT sku FROM products UNION SELECT 'a' INTERSECT SELECT 'b'",
           "SELECT * FROM sqlite_stat1",
           "SELECT last_insert_rowid()",
       }) {
    Sqlite().Expect({{"cannot_tell", sql}});
  }
}

}  // namespace
}  // namespace gtest_ctx::scope
