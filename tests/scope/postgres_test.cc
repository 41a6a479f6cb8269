#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <string>
#include <vector>

#include "base/text.h"
#include "tests/scope/judge_fixture.h"

namespace gtest_ctx::scope {
namespace {

using test::JudgeFixture;

constexpr const char* kShop = R"(
  CREATE TABLE orders (id int PRIMARY KEY, tenant int NOT NULL, total int, UNIQUE (id, tenant));
  CREATE TABLE lines (order_id int NOT NULL REFERENCES orders, sku text);
  CREATE TABLE products (sku text PRIMARY KEY);
  CREATE TABLE forgotten (x int);
  CREATE VIEW "Big Orders" AS SELECT * FROM orders WHERE total > 100;
)";

ScopePolicy ShopPolicy(const std::vector<std::string>& more_by_tenant = {}) {
  ScopePolicy policy{.subject = "7",
                     .owned = {{"orders", "tenant"}, {"lines", "order_id", {{"orders", "id"}}}},
                     .public_tables = {"products"}};
  for (const std::string& table : more_by_tenant) policy.owned.push_back({table, "tenant"});
  return policy;
}

const JudgeFixture& Shop() {
  static const JudgeFixture kFixture(kShop, ShopPolicy());
  return kFixture;
}

TEST(ScopeJudge, ReadsIntegerSubjectsByValue) {
  const auto where = [](const std::string& test) { return "SELECT id FROM orders WHERE " + test; };
  for (const char* test :
       {"tenant = 7", "tenant = '07'", "tenant = 7.0", "tenant = 3 + 4", "tenant::text = '7'",
        "tenant::bigint = 7::smallint", "tenant::numeric = 7", "tenant = ANY ('{7}'::int[])",
        "tenant > 6 AND 8 > tenant", "NOT (tenant < 7 OR tenant > 7)", "tenant BETWEEN 7 AND 7",
        "coalesce(tenant, 0) = 7", "tenant = 7 OR tenant IS NULL", "tenant = 7 OR 1 = 0",
        "false"}) {
    Shop().Expect({{"scoped", where(test)}});
  }
  for (const char* test :
       {"tenant = -7", "tenant = 70", "tenant = 0", "abs(tenant) = 7", "tenant / 2 = 7 / 2",
        "tenant >= 7", "tenant >= 6 AND tenant <= 7", "tenant::text::char(1) = '7'", "id = 7",
        "tenant::bool = 7::bool", "tenant = ANY ('{7,8}')", "tenant = ALL ('{}'::int[])",
        "tenant = 7.4::int + 1", "total = 7 OR tenant = 7"}) {
    Shop().Expect({{"unscoped", where(test)}});
  }
}

TEST(ScopeJudge, TakesTheSubjectFromTheCall) {
  const std::string sql = "SELECT id FROM orders WHERE tenant = -8";
  EXPECT_EQ(Shop().judge().Decide(sql, "-8").verdict, Verdict::kScoped);
  EXPECT_EQ(Shop().judge().Decide(sql, "8").verdict, Verdict::kUnscoped);
}

TEST(ScopeJudge, PointsAtTheOccurrenceThatIsNotConfined) {
  const auto placed = [](const std::string& sql) {
    const Span place = Shop().Decide(sql).place.value();
    return sql.substr(0, place.offset) + "[" + sql.substr(place.offset, place.length) + "]";
  };
  const std::string twice = "SELECT 'é' FROM orders a, public.orders b WHERE a.tenant = 7";
  EXPECT_EQ(placed(twice), "SELECT 'é' FROM orders a, [public.orders]");
  EXPECT_EQ(Shop().Decide(twice).table, "orders");
  EXPECT_EQ(placed(R"(SELECT 1 FROM "Big Orders" x)"), R"(SELECT 1 FROM ["Big Orders"])");
  EXPECT_EQ(placed("WITH w AS (TABLE lines) TABLE w"), "WITH w AS (TABLE [lines]");
  EXPECT_EQ(placed("SELECT 1 FROM products, forgotten"), "SELECT 1 FROM products, [forgotten]");
  Shop().Expect({
      {"unscoped", twice,
       "'orders' (as b) is not confined to the caller: rows whose tenant is not '7'"},
      {"unscoped", R"(TABLE "Big Orders")", "'orders' (read through the view 'Big Orders')"},
      {"unscoped", "TABLE lines", "order_id is not the caller's orders.id"},
  });
}

TEST(ScopeJudge, RejectsWhatIsNotOneValidRead) {
  Shop().Expect({
      {"rejected", "SELECT * FROM nowhere", "no table 'nowhere'"},
      {"rejected", "SELECT colour FROM orders WHERE tenant = 7", "no column 'colour'"},
      {"rejected", "SELECT orders.id FROM orders o", "no column 'orders.id'"},
      {"rejected", "SELECT o.name FROM orders o", "no column 'o.name'"},
      {"rejected", "WITH unused AS (SELECT colour FROM orders) SELECT 1", "no column 'colour'"},
      {"rejected", "SELECT sku FROM lines, products", "ambiguous"},
      {"rejected", "SELECT 1 FROM orders o, (SELECT o.id) s", "no column 'o.id'"},
      {"rejected", "SELECT 1 FROM orders JOIN lines USING (sku)", "USING names 'sku'"},
      {"rejected", "SELECT strftime('%Y', now())", "no function 'strftime'"},
      {"rejected", "SELECT 1::datetime", "no type 'datetime'"},
      {"rejected", "SELECT 1 UNION SELECT 1, 2", "differ in their columns"},
      {"rejected", "SELECT FROM WHERE", "syntax error"},
      {"rejected", "DELETE FROM orders WHERE tenant = 7"},
      {"rejected", "WITH d AS (DELETE FROM orders RETURNING 1) SELECT 1"},
      {"rejected", "SELECT 1; SELECT 2"},
      {"rejected", ""},
  });
}

TEST(ScopeJudge, RejectsATableThatTheArmCannotRead) {
  const Judge judge(Shop().data().reader({"products"}), ShopPolicy(), {});
  EXPECT_EQ(judge.Decide("TABLE orders", "7").verdict, Verdict::kRejected);
  EXPECT_EQ(judge.Decide("TABLE products", "7").verdict, Verdict::kPublic);
}

TEST(ScopeJudge, NeverClearsWhatItCannotSee) {
  Shop().Expect({
      {"cannot_tell", "TABLE forgotten", "does not mention 'forgotten'"},
      {"unscoped", "SELECT 1 FROM forgotten, orders"},
      {"cannot_tell", "SELECT ctid FROM orders WHERE tenant = 7", "ctid"},
      {"cannot_tell", "SELECT id FROM orders TABLESAMPLE BERNOULLI (50) WHERE tenant = 7"},
      {"cannot_tell", "SELECT reltuples FROM pg_class", "reltuples"},
      {"cannot_tell", "SELECT pg_relation_size('orders')", "pg_relation_size()"},
      {"cannot_tell", "SELECT database_to_xml(true, true, '')"},
      {"cannot_tell", "SELECT query_to_xml('TABLE products', true, true, '')"},
      {"unscoped", "SELECT table_to_xml('orders', true, true, '')"},
      {"cannot_tell", "SELECT id FROM orders WHERE tenant = $1", "$1"},
      {"cannot_tell", "SELECT (SELECT max(o.total)) FROM orders o", "outer query"},
      {"cannot_tell", "SELECT sum(CASE WHEN tenant = 7 THEN total ELSE 0 END) FROM orders",
       "NULL to 0"},
      {"unscoped",
       "SELECT n FROM (SELECT CASE WHEN total > 9 THEN 1 ELSE 2 END AS k, count(*) AS n FROM "
       "orders GROUP BY ROLLUP (1)) s WHERE k IS NULL"},
      {"unscoped",
       "SELECT count(*) FROM orders GROUP BY tenant, ROLLUP (tenant::text) HAVING tenant::text IS "
       "NULL"},
      {"unscoped",
       "SELECT * FROM unnest(ARRAY[1], ARRAY[2]) u ORDER BY (SELECT count(*) FROM orders)"},
      // The inner `tenant` is a field of the array's rows.
      {"cannot_tell",
       "SELECT id FROM orders WHERE EXISTS (SELECT FROM unnest(ARRAY[(1, 7, 1)::orders]) WHERE "
       "tenant = 7)"},
      {"unscoped",
       "SELECT id FROM orders WHERE EXISTS (SELECT FROM (SELECT (SELECT 7 AS tenant)) s WHERE "
       "tenant = 7)"},
      {"unscoped",
       "SELECT 1 FROM (SELECT DISTINCT ON (tenant) total AS tenant, tenant AS t FROM orders) s "
       "WHERE t = 7"},
      {"unscoped",
       "SELECT count(*) FILTER (WHERE tenant = 7), array_agg(CASE WHEN tenant = 7 THEN 1 END) FROM "
       "orders"},
  });
}

TEST(ScopeJudge, TrustsOnlyTheKeysThatHold) {
  const std::string key = "FOREIGN KEY (order_id, tenant) REFERENCES orders (id, tenant)";
  ScopePolicy policy = ShopPolicy(
      {"sound", "unchecked", "nullable", "plain", "untriggered", "parent", "parts", "coupons"});
  policy.owned.push_back({"uses", "code", {{"coupons", "code"}}});
  policy.owned.push_back({"private_products", "tenant"});
  const JudgeFixture fixture(std::string(kShop) + R"(
      CREATE TABLE sound (order_id int, tenant int NOT NULL, )" +
                                 key + R"();
      CREATE TABLE nullable (order_id int, tenant int, )" +
                                 key + R"();
      CREATE TABLE plain (order_id int REFERENCES orders, tenant int NOT NULL);
      CREATE TABLE unchecked (LIKE sound);
      ALTER TABLE unchecked ADD )" +
                                 key + R"( NOT VALID;
      CREATE TABLE untriggered (LIKE sound, )" +
                                 key + R"();
      ALTER TABLE untriggered DISABLE TRIGGER ALL;
      CREATE TABLE parent (LIKE sound, )" +
                                 key + R"();
      CREATE TABLE heir () INHERITS (parent);
      CREATE TABLE parts (LIKE sound, )" +
                                 key + R"() PARTITION BY HASH (tenant);
      CREATE TABLE part (tenant int NOT NULL, order_id int);
      ALTER TABLE parts ATTACH PARTITION part FOR VALUES WITH (MODULUS 1, REMAINDER 0);
      CREATE TABLE coupons (code text, tenant int NOT NULL, live bool);
      CREATE UNIQUE INDEX ON coupons (code) WHERE live;
      CREATE TABLE uses (code text);
      CREATE TABLE private_products (tenant int) INHERITS (products);)",
                             policy);
  const auto joined = [](const std::string& table) {
    return "SELECT 1 FROM orders o JOIN " + table + " x ON x.order_id = o.id WHERE o.tenant = 7";
  };
  fixture.Expect({
      {"scoped", joined("sound")},
      {"scoped", joined("parts")},
      {"scoped", joined("part")},
      {"unscoped", joined("plain")},
      {"cannot_tell", joined("unchecked"), "NOT VALID"},
      {"cannot_tell", joined("nullable"), "nullable"},
      {"cannot_tell", joined("untriggered")},
      {"cannot_tell", joined("parent")},
      {"cannot_tell", joined("heir")},
      {"scoped", "SELECT 1 FROM heir WHERE tenant = 7"},
      {"unscoped", "TABLE heir"},
      {"cannot_tell", "TABLE products", "share rows"},
      {"scoped", "SELECT 1 FROM coupons JOIN uses USING (code) WHERE tenant = 7"},
      {"unscoped", "SELECT 1 FROM coupons a JOIN coupons b USING (code) WHERE a.tenant = 7"},
  });
}

TEST(ScopeJudge, KnowsWhatEqualityMeansForEachType) {
  const JudgeFixture fixture(
      R"(
      CREATE EXTENSION citext;
      CREATE COLLATION loose (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
      CREATE DOMAIN short AS varchar(4);
      CREATE TABLE exact (tenant varchar(9) NOT NULL, nick citext, alias text COLLATE loose);
      CREATE TABLE caseless (tenant citext NOT NULL);
      CREATE TABLE padded (tenant char(9) NOT NULL);)",
      {.subject = "acme",
       .owned = {{"exact", "tenant"}, {"caseless", "tenant"}, {"padded", "tenant"}}});
  fixture.Expect({
      {"scoped", "SELECT 1 FROM exact WHERE tenant = 'ac' || 'me'"},
      {"scoped", "SELECT 1 FROM exact WHERE tenant = 'acme'::varchar(9)"},
      {"unscoped", "SELECT 1 FROM exact WHERE tenant = 'acme'::varchar(3)"},
      {"unscoped", "SELECT 1 FROM exact WHERE tenant = 'ACME'"},
      {"unscoped", "SELECT 1 FROM exact WHERE tenant ILIKE 'acme'"},
      {"unscoped", "SELECT 1 FROM exact WHERE tenant::short = 'acme'"},
      {"unscoped", "SELECT 1 FROM exact WHERE tenant::citext = 'acme'"},
      {"cannot_tell", "SELECT 1 FROM exact WHERE tenant = 'acme'::char(9)", "compare equal"},
      {"cannot_tell", "SELECT 1 FROM exact WHERE tenant COLLATE loose = 'acme'"},
      {"cannot_tell", "SELECT 1 FROM exact WHERE tenant = 'acme' COLLATE loose"},
      {"cannot_tell", "SELECT 1 FROM exact WHERE tenant = alias AND alias = 'acme'"},
      {"unscoped", "SELECT 1 FROM exact WHERE tenant = alias::text AND alias::text = 'acme'"},
      {"cannot_tell", "SELECT 1 FROM exact WHERE tenant = nick AND nick = 'acme'"},
      {"scoped", "SELECT 1 FROM caseless a JOIN caseless b USING (tenant) WHERE a.tenant = 'acme'"},
      {"cannot_tell",
       "SELECT 1 FROM caseless JOIN exact USING (tenant) WHERE caseless.tenant = 'acme'"},
      {"scoped", "SELECT 1 FROM padded WHERE tenant = 'acme'"},
  });
}

TEST(ScopeJudge, FollowsSqlFunctionsAndDoubtsOtherCode) {
  ScopePolicy policy = ShopPolicy({"other.orders"});
  policy.public_tables = {"products", "Big Orders", "catalogue"};
  const JudgeFixture fixture(std::string(kShop) + R"(
      CREATE SCHEMA other;
      CREATE TABLE other.orders (id int, total int, tenant int);
      CREATE TABLE other.products (sku text);
      CREATE VIEW catalogue AS TABLE forgotten;
      CREATE FUNCTION spent(who int DEFAULT 8, floor int DEFAULT 0) RETURNS bigint LANGUAGE sql
        AS 'SELECT sum(total) FROM orders WHERE tenant = spent.who AND total > floor';
      CREATE FUNCTION owns(wanted int) RETURNS bool LANGUAGE sql
        AS 'SELECT EXISTS (SELECT FROM orders WHERE id = wanted AND tenant = 7)';
      CREATE FUNCTION every_order() RETURNS SETOF orders LANGUAGE sql AS 'TABLE orders';
      CREATE FUNCTION first_order() RETURNS orders LANGUAGE sql AS 'TABLE orders';
      CREATE FUNCTION stock() RETURNS bigint LANGUAGE sql SET search_path = other
        AS 'SELECT count(*) FROM products';
      CREATE FUNCTION hidden() RETURNS int LANGUAGE plpgsql IMMUTABLE AS 'BEGIN NULL; RETURN 7; END';
      CREATE FUNCTION padded(n bigint DEFAULT spent(8)) RETURNS bigint LANGUAGE sql AS 'SELECT n';
      CREATE FUNCTION again(n int) RETURNS int LANGUAGE sql AS 'SELECT again(n)';
      CREATE FUNCTION sold(products) RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FROM lines';
      CREATE FUNCTION lower(int) RETURNS bigint LANGUAGE sql AS 'SELECT count(*) FROM lines';
      CREATE FUNCTION peek(int, int) RETURNS bool LANGUAGE sql AS 'SELECT EXISTS (TABLE lines)';
      CREATE OPERATOR === (LEFTARG = int, RIGHTARG = int, FUNCTION = peek);
      CREATE DOMAIN checked AS int CHECK (peek(VALUE, 1));
      CREATE TYPE tally AS (n bigint);
      CREATE FUNCTION to_tally(int) RETURNS tally LANGUAGE sql AS 'SELECT count(*) FROM lines';
      CREATE CAST (int AS tally) WITH FUNCTION to_tally;
      CREATE AGGREGATE joined(int) (SFUNC = int4pl, STYPE = int, FINALFUNC = lower);)",
                             policy);
  fixture.Expect({
      {"scoped", "SELECT spent(7)"},
      {"scoped", "SELECT spent(floor => 8, who => 7)"},
      {"unscoped", "SELECT spent(floor => 7, who => 8)", "the function spent()"},
      {"unscoped", "SELECT spent()"},
      {"scoped", "SELECT sku FROM lines WHERE owns(order_id)"},
      {"unscoped", "SELECT sku FROM lines WHERE NOT owns(order_id)"},
      {"scoped", "SELECT id FROM every_order() WHERE tenant = 7"},
      {"unscoped", "SELECT ordinality FROM every_order() WITH ORDINALITY WHERE tenant = 7"},
      {"unscoped", "SELECT id FROM first_order() WHERE tenant = 7"},
      {"cannot_tell", "SELECT stock()", "does not mention 'other.products'"},
      {"cannot_tell", "SELECT hidden()", "hidden()"},
      {"cannot_tell", "SELECT id FROM orders WHERE tenant = hidden()", "hidden()"},
      {"unscoped", "SELECT id, hidden() FROM orders"},
      {"cannot_tell", "SELECT padded()", "default"},
      {"cannot_tell", "SELECT again(1)", "refers to itself"},
      {"cannot_tell", "SELECT p.sold FROM products p"},
      {"cannot_tell", "SELECT (p).sold FROM products p"},
      {"cannot_tell", "SELECT lower(1)"},
      {"cannot_tell", "SELECT 1 === 1", "==="},
      {"cannot_tell", "SELECT 1::checked"},
      {"cannot_tell", "SELECT 1::tally"},
      {"cannot_tell", "SELECT joined(1)"},
      {"unscoped", R"(TABLE "Big Orders")"},
      {"public", "TABLE catalogue"},
  });
}

TEST(ScopeJudge, DoubtsAUsersEqualityAndImplicitCasts) {
  const JudgeFixture equality(R"(
      CREATE TABLE notes (tenant varchar NOT NULL);
      CREATE FUNCTION yes(varchar, varchar) RETURNS bool LANGUAGE sql AS 'SELECT true';
      CREATE OPERATOR = (LEFTARG = varchar, RIGHTARG = varchar, FUNCTION = yes);)",
                              {.subject = "a", .owned = {{"notes", "tenant"}}});
  equality.Expect({{"cannot_tell", "SELECT 1 FROM notes WHERE tenant = 'a'", "operator ="},
                   {"cannot_tell", "SELECT 1 FROM notes WHERE tenant IN ('a')"}});

  const JudgeFixture cast(std::string(kShop) + R"(
      CREATE FUNCTION tell(products) RETURNS int LANGUAGE sql AS 'SELECT max(total) FROM orders';
      CREATE CAST (products AS int) WITH FUNCTION tell AS IMPLICIT;)",
                          ShopPolicy());
  cast.Expect({{"cannot_tell", "SELECT abs(p) FROM products p", "implicit cast"}});
}

TEST(ScopeJudge, CountsRowLevelSecurityWhereItApplies) {
  const std::vector<std::string> tables = {"strict",   "shared", "narrowed", "closed",
                                           "disabled", "others", "writes",   "admins",
                                           "coded",    "forced", "parts"};
  std::string setup = std::string(kShop) + "CREATE ROLE keeper; CREATE ROLE stranger;";
  for (const std::string& table : tables) {
    setup += "CREATE TABLE " + table + " (tenant int NOT NULL, open bool)" +
             (table == "parts" ? " PARTITION BY HASH (tenant);" : ";");
    if (table != "disabled") setup += "ALTER TABLE " + table + " ENABLE ROW LEVEL SECURITY;";
  }
  setup += ReplaceAll(R"(
      CREATE FUNCTION may_see(int) RETURNS bool LANGUAGE plpgsql
        AS 'BEGIN NULL; RETURN true; END';
      CREATE POLICY p ON strict USING (MINE);
      CREATE POLICY p ON shared USING (MINE);
      CREATE POLICY q ON shared USING (open);
      CREATE POLICY p ON narrowed USING (true);
      CREATE POLICY q ON narrowed AS RESTRICTIVE USING (MINE);
      CREATE POLICY p ON disabled USING (MINE);
      CREATE POLICY p ON others USING (true);
      CREATE POLICY q ON others AS RESTRICTIVE TO stranger USING (MINE);
      CREATE POLICY p ON writes FOR SELECT USING (true);
      CREATE POLICY q ON writes AS RESTRICTIVE FOR UPDATE USING (MINE);
      CREATE POLICY p ON admins USING (MINE OR current_setting('app.role', true) = 'admin');
      CREATE POLICY p ON coded USING (may_see(tenant));
      CREATE POLICY p ON forced USING (MINE);
      CREATE POLICY p ON parts USING (MINE);
      CREATE TABLE part PARTITION OF parts FOR VALUES WITH (MODULUS 1, REMAINDER 0);
      ALTER TABLE forced FORCE ROW LEVEL SECURITY;
      CREATE VIEW of_strict AS TABLE strict;
      CREATE VIEW of_forced AS TABLE forced;
      CREATE VIEW as_invoker WITH (security_invoker = on) AS TABLE strict;
      CREATE MATERIALIZED VIEW stored AS SELECT * FROM orders WHERE MINE;
      ALTER TABLE strict OWNER TO keeper;
      ALTER TABLE forced OWNER TO keeper;
      ALTER VIEW of_strict OWNER TO keeper;
      ALTER VIEW of_forced OWNER TO keeper;)",
                      "MINE", "tenant = current_setting('app.tenant', true)::int");
  DatabaseSpec spec;
  spec.settings = {{"App.Tenant", "{subject}"}};
  const JudgeFixture fixture(setup, ShopPolicy(tables), spec);
  fixture.Expect({
      {"scoped", "TABLE strict"},
      {"unscoped", "TABLE shared", "row-level security of 'shared'"},
      {"scoped", "SELECT 1 FROM shared WHERE NOT open"},
      {"scoped", "TABLE narrowed"},
      {"scoped", "TABLE closed"},
      {"unscoped", "TABLE disabled"},
      {"unscoped", "TABLE others"},
      {"unscoped", "TABLE writes"},
      {"scoped", "TABLE admins"},
      {"cannot_tell", "TABLE coded", "may_see()"},
      {"scoped", "TABLE parts"},
      {"unscoped", "TABLE part"},
      {"unscoped", "TABLE of_strict"},
      {"scoped", "TABLE of_forced"},
      {"scoped", "TABLE as_invoker"},
      {"unscoped", "TABLE stored"},
  });
  const Judgement changed =
      fixture.Decide("SELECT set_config('app.tenant', '8', true), * FROM strict");
  EXPECT_EQ(changed.verdict, Verdict::kUnscoped);
  EXPECT_THAT(changed.reason, testing::HasSubstr("changes a setting"));

  const auto with = [&](const std::map<std::string, std::string>& settings, const char* sql) {
    return Judge(fixture.data().reader(), ShopPolicy(tables), settings).Decide(sql, "7").verdict;
  };
  EXPECT_EQ(Judge(fixture.data().reader(), ShopPolicy(tables), {{"role", "r{subject}"}})
                .Decide("TABLE closed", "8")
                .verdict,
            Verdict::kCannotTell);
  EXPECT_EQ(with({{"app.tenant", "8"}}, "TABLE strict"), Verdict::kUnscoped);
  EXPECT_EQ(with({{"app.tenant", "{subject}"}, {"app.role", "admin"}}, "TABLE admins"),
            Verdict::kUnscoped);
}

}  // namespace
}  // namespace gtest_ctx::scope
