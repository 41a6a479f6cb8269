#include "db/postgres/clock.h"

#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "base/instant.h"
#include "tests/db/shown.h"
#include "tests/support/test_database.h"

namespace gtest_ctx::db {
namespace {

const Clock kLeapDay = ParseInstant("2020-02-29T12:30:00Z");

TEST(Clock, StandsStillInEveryForm) {
  const test::TestDatabase data(R"(
      CREATE TABLE t (now date DEFAULT now(), age int, at timestamptz DEFAULT CURRENT_TIMESTAMP(3));
      INSERT INTO t (age) VALUES (1);
      CREATE VIEW v AS SELECT now(), current_date;
      CREATE FUNCTION f() RETURNS date LANGUAGE plpgsql AS $x$ BEGIN RETURN current_date; END $x$;
      CREATE FUNCTION quoted() RETURNS date LANGUAGE sql AS 'SELECT current_date';
      DO $$ BEGIN UPDATE t SET age = extract(year FROM now()); END $$;)",
                                Engine::kPostgres, {.clock = kLeapDay});
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"SELECT * FROM t", "2020-02-29,2020,2020-02-29T12:30:00Z"},
      {R"(SELECT now, "current_date", f() FROM v)", "2020-02-29T12:30:00Z,2020-02-29,2020-02-29"},
      {"SELECT LOCALTIMESTAMP, localtime(0), current_time",
       "2020-02-29T12:30:00,12:30:00,12:30:00+00"},
      {"SELECT pg_catalog.now ( ), clock_timestamp()::date", "2020-02-29T12:30:00Z,2020-02-29"},
      {"SELECT date 'Today', 'yesterday'::date, CAST('tomorrow' AS timestamp), 'now'::timestamptz",
       "2020-02-29,2020-02-28,2020-03-01T00:00:00,2020-02-29T12:30:00Z"},
      {"SELECT age(date '2019-02-28'), age(now(), now()), age(least(now, now)) FROM t",
       "1 year 1 day,00:00:00,00:00:00"},
      {"SELECT current_date - age FROM t GROUP BY current_date - age ORDER BY now()", "2014-08-19"},
      {"SELECT n FROM now() AS n", "2020-02-29T12:30:00Z"},
      {"SELECT now FROM (SELECT now()::date) s", "2020-02-29"},
      {"SELECT DISTINCT ON (age) now()::date FROM t", "2020-02-29"},
      {"SELECT CAST(now() AS date), now() AT TIME ZONE 'Asia/Tokyo'",
       "2020-02-29,2020-02-29T21:30:00"},
      {"SELECT 'now()', 'today' AS date, 1 AS current_date -- now()", "now(),today,1"},
      {"SELECT age FROM (SELECT 1) AS age(age)", "1"},
      {"SELECT timeofday()", "Sat Feb 29 12:30:00.000000 2020 UTC"},
  };
  for (const auto& [sql, expected] : cases)
    EXPECT_EQ(test::Shown(data.reader(), {sql}), expected) << sql;
  EXPECT_THAT(
      data.reader().Run({"SELECT now(), current_date, now() AS n, now()::date"}).data.columns,
      testing::ElementsAre("now", "current_date", "n", "now"));
  EXPECT_THAT(data.source().UnfrozenClockReads(), testing::ElementsAre("function quoted"));
}

TEST(Clock, IsLeftAloneWhenTheSuiteHasNone) {
  EXPECT_EQ(postgres::FreezeClock("SELECT now()", std::nullopt), "SELECT now()");
}

}  // namespace
}  // namespace gtest_ctx::db
