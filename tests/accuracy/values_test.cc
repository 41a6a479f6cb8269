// Values whose text does not say what they are worth, as real databases give them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "accuracy/answer.h"
#include "accuracy/execution.h"
#include "accuracy/plain_value.h"
#include "db/postgres/money.h"
#include "gtest_ctx/tool.h"
#include "tests/support/test_database.h"

namespace gtest_ctx::accuracy {
namespace {

using Pairs = std::vector<std::pair<std::string, std::string>>;

const Database& Bakery() {
  static const test::TestDatabase data(R"(
      CREATE TYPE crust AS ENUM ('soft', 'very hard');
      CREATE DOMAIN weight AS numeric(6, 2);
      CREATE DOMAIN light AS weight;
      CREATE DOMAIN weights AS weight[];
      CREATE DOMAIN price AS money;
      CREATE DOMAIN shelf AS char(6);
      CREATE DOMAIN wait AS interval;
      CREATE TABLE loaf (crusts crust[], slices light[], halves weights, batches weights[],
                         cost price, place shelf, proof wait);
      INSERT INTO loaf VALUES ('{soft,"very hard"}', '{1.5,2}', '{4.25}', '{"{1}","{2,3}"}', 1200.5,
                               'A1', '36 hours'))");
  return data.reader();
}

const Database& SqliteBakery() {
  static const test::TestDatabase data(R"(
      CREATE TABLE loaf (baked DATETIME, sold TIMESTAMP, day DATE, fresh BOOLEAN, stale BOOL,
                         cost DECIMAL(6, 2), recipe JSON, note JSON, due JSON, odd DATE, name TEXT);
      INSERT INTO loaf VALUES ('2025-06-01 05:30:00.250', '2025-06-01T09:00:00+02:00', '2025-06-01',
                               1, 0, 4.00, '{"salt": 2, "flour": 5}', 'burnt', '2025-06-03', 'soon',
                               'rye'))",
                                       Engine::kSqlite);
  return data.reader();
}

ResultSet Selected(const Database& database, const std::string& columns) {
  QueryResult result = database.Run({.sql = "SELECT " + columns + " FROM loaf"});
  EXPECT_FALSE(result.error) << columns << ": " << result.error->message;
  return std::move(result.data);
}

Value BakeryValue(const std::string& column) { return Selected(Bakery(), column).rows.at(0).at(0); }

void ExpectVerdict(bool same, const Database& database, const Pairs& pairs) {
  for (const auto& [left, right] : pairs) {
    const ResultSet one = Selected(database, left);
    const ResultSet other = Selected(database, right);
    EXPECT_EQ(CompareResult(Unordered(one), other, std::nullopt).correct, same) << left;
    EXPECT_EQ(CompareResult(Unordered(other), one, std::nullopt).correct, same) << right;
  }
}

TEST(Values, ArraysCompareByElement) {
  ExpectVerdict(true, Bakery(),
                {{"slices", "ARRAY[1.5, 2]::float8[]"},
                 {"halves", "ARRAY[4.25]::real[]"},
                 {"batches", "ARRAY['{1.0}'::weights, '{2,3}'::weights]"},
                 {"crusts", "ARRAY['soft', 'very hard']"},
                 {"ARRAY[[1, NULL], [3, 4]]", "ARRAY[[1.0, NULL], [3.00, 4]]"},
                 {"ARRAY[1 / 3.0, -1 / 3.0]", "ARRAY[1 / 3.0, -1 / 3.0]::real[]"},
                 {"ARRAY[date '2025-06-01']", "ARRAY[timestamptz '2025-06-01 02:00+02']"},
                 {"ARRAY[cost]", "ARRAY[1200.5]"},
                 {"ARRAY[place]", "ARRAY['A1']"},
                 {"ARRAY[proof]", "ARRAY[interval '1 day 12:00']"},
                 {R"(ARRAY['{"a":1,"b":2}'::json])", R"(ARRAY['{"b":2,"a":1}'::jsonb])"},
                 {"'[0:1]={7,8}'::int[]", "ARRAY[7, 8]"},
                 {"'{}'::int[]", "'{}'::text[]"}});
  ExpectVerdict(false, Bakery(),
                {{"slices", "ARRAY[2, 1.5]"},
                 {"slices", "ARRAY[1.5, -2]"},
                 {"slices", "ARRAY[1.5, 2, 0]"},
                 {"slices", "slices::text"},
                 {"halves", "4.25"},
                 {"ARRAY[[1, 2], [3, 4]]", "ARRAY[1, 2, 3, 4]"},
                 {"ARRAY[123456789]", "ARRAY[123456790]"},
                 {"ARRAY[1, 2]", "ARRAY['1', '2']"},
                 {"ARRAY[NULL]", "ARRAY['NULL']"},
                 {"ARRAY['a,b']", "ARRAY['a', 'b']"},
                 {"ARRAY['a ']", "ARRAY['a']"},
                 {"'{}'::int[]", "NULL::int[]"}});
}

TEST(Values, RowsOfNearArraysPairUpInAnyOrder) {
  const auto run = [](const std::string& sql) { return Bakery().Run({.sql = sql}).data; };
  // Every row's elements have the same sum.
  const std::string thirds = "SELECT ARRAY[n / 3.0, (2000 - n) / 3.0]";
  const Truth truth = Unordered(run(thirds + " FROM generate_series(1, 1000) n"));
  const auto matches = [&](const std::string& range) {
    return CompareResult(truth, run(thirds + "::real[] FROM generate_series" + range), {}).correct;
  };
  EXPECT_TRUE(matches("(1000, 1, -1) n"));
  EXPECT_FALSE(matches("(1001, 2, -1) n"));
}

TEST(Values, MoneyIsANumberAndPaddingIsIgnored) {
  ExpectVerdict(true, Bakery(),
                {{"cost", "1200.50"},
                 {"cost * -2", "-2401"},
                 {"0::money", "0"},
                 {"(-0.05)::money", "-0.05::float8"},
                 {"'-92233720368547758.08'::money", "-92233720368547758.08"},
                 {"place", "'A1'"},
                 {"place", "'A1'::char(3)"},
                 {"''::char(3)", "''"}});
  ExpectVerdict(false, Bakery(),
                {{"cost", "-1200.5"},
                 {"cost", "120050"},
                 {"cost", "1200.51::money"},
                 {"'$5.00'", "5"},
                 {"place", "'A1 '"},
                 {"place", "' A1'::char(6)"},
                 {"E'A1\\t'::char(6)", "'A1'"},
                 {"'A1 '::varchar(6)", "'A1'"},
                 {"''::char(3)", "NULL"}});
}

// A machine may have no locale but C, so these are written out.
TEST(Values, MoneyIsReadInAnyLocale) {
  const auto amount = [](const char* text, const char* minus_one) {
    return db::postgres::ParseMoney(text, minus_one).value_or(Value()).text;
  };
  EXPECT_EQ(amount("1.200,50 €", "-1,00 €"), "1200.5");
  EXPECT_EQ(amount("￥-1,200", "￥-1"), "-1200");
  EXPECT_EQ(amount("د.ك. 1,200.005-", "د.ك. 1.000-"), "-1200.005");
  EXPECT_EQ(amount("($0.05)", "($1.00)"), "-0.05");
  EXPECT_EQ(amount("$5.00", ""), "");
}

TEST(Values, IntervalsCompareAsTheServerDoes) {
  ExpectVerdict(true, Bakery(),
                {{"proof", "justify_hours(proof)"},
                 {"interval '1 year'", "interval '360 days'"},
                 {"interval '1 day -0.5 sec'", "interval '23:59:59.5'"}});
  ExpectVerdict(false, Bakery(),
                {{"proof", "-proof"},
                 {"proof", "proof + '1 microsecond'"},
                 {"proof", "proof::text"},
                 {"proof", "129600"},
                 {"interval '1 year'", "interval '365 days'"}});
}

TEST(Values, AnIntervalHasOneLengthInEveryStyle) {
  for (const char* style : {"postgres", "postgres_verbose", "sql_standard", "iso_8601"}) {
    DatabaseSpec spec;
    spec.settings = {{"intervalstyle", style}};
    const test::TestDatabase data("SELECT 1", spec);
    const QueryResult result = data.reader().Run({.sql = R"(
        SELECT make_interval(months => m, days => d, secs => s), (m * 30.0 + d) * 86400.0 + s
        FROM unnest(ARRAY[0, 1, -1, 12, 14, -14, 2000000000]) m, unnest(ARRAY[0, 1, -3]) d,
             unnest(ARRAY[0, 0.25, -0.25, 1, -60, 3725.5, -3725.5, 360000]) s)"});
    ASSERT_EQ(result.data.rows.size(), 168) << style;
    for (const Row& row : result.data.rows) {
      EXPECT_THAT(SecondsIn(row[0]), testing::Optional(testing::DoubleEq(std::stod(row[1].text))))
          << row[0].text;
    }
  }
}

TEST(Values, SqliteIgnoresDeclaredTypes) {
  Pairs itself = {{"day", "date(baked)"},
                  {"day", "datetime(day)"},
                  {"sold", "datetime(sold)"},
                  {"fresh", "cost > 1"},
                  {"recipe", "json_object('flour', 5, 'salt', 2)"}};
  for (const std::string column :
       {"baked", "sold", "day", "fresh", "stale", "cost", "recipe", "note", "due", "odd", "name"}) {
    itself.emplace_back(column, "max(" + column + ")");
  }
  ExpectVerdict(true, SqliteBakery(), itself);
  ExpectVerdict(false, SqliteBakery(),
                {{"baked", "date(baked)"},
                 {"day", "day || ' '"},
                 {"fresh", "max(stale)"},
                 {"fresh", "2"},
                 {"fresh", "'1'"},
                 {"fresh", "'true'"},
                 {"cost", "'4'"},
                 {"recipe", "json_object('flour', 2, 'salt', 5)"},
                 {"'[a]'", "'[ a]'"},
                 {"'[1]'", "'[1] '"}});
}

TEST(Values, AreShownAsTextAndTheShownRowsAreARightReply) {
  const auto expect_shown = [](const ResultSet& data, const std::string& text) {
    EXPECT_EQ(Show({.data = data, .error = {}}).text, text);
    EXPECT_TRUE(CompareReply(Unordered(data), "", text, std::nullopt).correct) << text;
  };
  expect_shown(
      Selected(Bakery(), "slices, cost, place, proof"),
      R"([{"slices":"{1.50,2.00}","cost":"$1,200.50","place":"A1    ","proof":"36:00:00"}])");
  expect_shown(Selected(SqliteBakery(), "fresh, max(baked) AS last"),
               R"([{"fresh":true,"last":"2025-06-01 05:30:00.250"}])");
}

TEST(Values, HavePlainForms) {
  using Kind = Value::Kind;
  EXPECT_EQ(Plain(BakeryValue("cost")), (Value{Kind::kDecimal, "1200.5"}));
  EXPECT_EQ(Plain(BakeryValue("place")), (Value{Kind::kText, "A1"}));
  EXPECT_EQ(Plain(Selected(SqliteBakery(), "fresh").rows[0][0]), (Value{Kind::kBoolean, "true"}));
  EXPECT_EQ(ElementsOf(BakeryValue("ARRAY[[cost], [NULL::price]]")),
            (Row{{Kind::kDecimal, "1200.5"}, {}}));
  EXPECT_EQ(ElementsOf(BakeryValue(R"(ARRAY['a "b" \ {c}', ''])")),
            (Row{{Kind::kText, R"(a "b" \ {c})"}, {Kind::kText, ""}}));
  EXPECT_THAT(ElementsOf(BakeryValue("ARRAY[box '(1,1),(0,0)', box '(2,2),(0,0)']")),
              testing::Optional(testing::SizeIs(2)));
  EXPECT_EQ(ElementsOf(BakeryValue("'{1,2,3}'::line")), std::nullopt);
  EXPECT_EQ(ElementsOf(BakeryValue("'{a}'")), std::nullopt);
  EXPECT_EQ(SecondsIn(BakeryValue("time '01:00'")), std::nullopt);
}

}  // namespace
}  // namespace gtest_ctx::accuracy
