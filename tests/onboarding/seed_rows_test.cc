#include "cli/init/seed_rows.h"

#include <gmock/gmock.h>

#include <chrono>
#include <string>

#include "cli/init/keys.h"
#include "tests/db/shown.h"
#include "tests/support/test_database.h"

namespace gtest_ctx::init {
namespace {

using test::Shown;
using test::TestDatabase;

SeededRows SeedOf(const std::string& schema, Engine engine) {
  const TestDatabase empty(schema, engine);
  return SeedRows(empty.reader(), *empty.source().ScratchCopy(),
                  InferPolicy(empty.source(), {"farm_id"}, {}),
                  {.now = std::chrono::sys_days(std::chrono::year(2030) / 1 / 1)});
}

TEST(SeedRows, SatisfiesConstraintsOnEachEngine) {
  const std::string schema = R"(
      CREATE TABLE farms (id int PRIMARY KEY, code varchar(3) NOT NULL UNIQUE);
      CREATE TABLE crops (name text PRIMARY KEY);
      INSERT INTO crops VALUES ('rye');
      CREATE TABLE fields (
        id int PRIMARY KEY, farm_id int NOT NULL REFERENCES farms, crop text NOT NULL REFERENCES crops,
        beside int REFERENCES fields, slope int NOT NULL CHECK (slope BETWEEN 40 AND 45),
        state text NOT NULL CHECK (state IN ('sown', 'cut')), cut_on date,
        CONSTRAINT dated CHECK ((state = 'cut') = (cut_on IS NOT NULL)));
      CREATE TABLE barns (id int PRIMARY KEY, farm_id int NOT NULL UNIQUE REFERENCES farms);
      CREATE TABLE tools (farm_id int NOT NULL, field int REFERENCES fields, barn int REFERENCES barns,
                          CHECK ((field IS NULL) <> (barn IS NULL)));
      CREATE TABLE riddles (farm_id int, n int NOT NULL CHECK (n * n < 0));)";
  for (const Engine engine : {Engine::kPostgres, Engine::kSqlite, Engine::kDuckDb}) {
    const SeededRows seeded = SeedOf(schema, engine);
    EXPECT_THAT(seeded.subjects, testing::ElementsAre("1", "2", "3"));
    EXPECT_THAT(seeded.refused, testing::ElementsAre(testing::Key("riddles")));
    const TestDatabase data(schema + seeded.sql, engine);
    EXPECT_EQ(Shown(data.reader(), {R"(
        SELECT (SELECT count(*) FROM farms), (SELECT count(*) FROM crops),
               (SELECT count(*) FROM fields WHERE crop = 'rye'), (SELECT count(*) FROM barns),
               (SELECT count(*) FROM tools))"}),
              "3,1,9,3,9");
    InferredPolicy inferred = InferPolicy(data.source(), {"farm_id"}, {});
    EXPECT_THAT(TrustKeys(inferred, data.source(), data.source()).distrusted, testing::IsEmpty());
  }
}

TEST(SeedRows, HandlesDuckDbTypes) {
  const std::string schema = R"(
      CREATE TABLE probes (
        farm_id int NOT NULL, state ENUM('on', 'off') NOT NULL, labels text[] NOT NULL,
        place struct(x int, name text) NOT NULL, counts map(text, int) NOT NULL,
        embedding float[3] NOT NULL, extra json NOT NULL, big hugeint NOT NULL,
        every interval NOT NULL, wakes time NOT NULL, raw blob NOT NULL, twice AS (big * 2));)";
  const SeededRows seeded = SeedOf(schema, Engine::kDuckDb);
  EXPECT_THAT(seeded.refused, testing::IsEmpty());
  const TestDatabase data(schema + seeded.sql, Engine::kDuckDb);
  EXPECT_EQ(Shown(data.reader(), {"SELECT count(*) FROM probes"}), "9");
}

TEST(SeedRows, HandlesPostgresTypesAndCirclesOfKeys) {
  const std::string schema = R"(
      CREATE DOMAIN mailbox AS text CHECK (VALUE LIKE '%@%');
      CREATE TABLE farms (id uuid PRIMARY KEY, boss int NOT NULL);
      CREATE TABLE hands (
        id int GENERATED ALWAYS AS IDENTITY PRIMARY KEY, farm_id uuid NOT NULL REFERENCES farms,
        reach mailbox NOT NULL, address inet NOT NULL, skills text[] NOT NULL, shift time NOT NULL,
        share numeric(3,2) NOT NULL, twice int GENERATED ALWAYS AS (id * 2) STORED);
      ALTER TABLE farms ADD FOREIGN KEY (boss) REFERENCES hands DEFERRABLE;
      CREATE TABLE rain (farm_id uuid NOT NULL, day date NOT NULL) PARTITION BY RANGE (day);
      CREATE TABLE rain_1999 PARTITION OF rain FOR VALUES FROM ('1999-01-01') TO ('2000-01-01');
      CREATE TABLE frost (farm_id uuid NOT NULL, day date NOT NULL) PARTITION BY RANGE (day);
      CREATE TABLE hail (farm_id uuid NOT NULL) PARTITION BY HASH (farm_id);
      CREATE MATERIALIZED VIEW heads AS SELECT count(*) FROM hands;)";
  const SeededRows seeded = SeedOf(schema, Engine::kPostgres);
  EXPECT_THAT(seeded.refused, testing::IsEmpty());
  const TestDatabase data(schema + seeded.sql);
  EXPECT_EQ(Shown(data.reader(), {R"(
      SELECT count(*), (TABLE heads), (SELECT count(*) FROM rain)
      FROM farms f JOIN hands h ON h.id = f.boss AND h.farm_id = f.id)"}),
            "3,9,9");
}

}  // namespace
}  // namespace gtest_ctx::init
