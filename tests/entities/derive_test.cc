#include <string>
#include <vector>

#include "entities/names.h"
#include "gmock/gmock.h"
#include "tests/entities/samples.h"

namespace gtest_ctx::entities {
namespace {

TEST(Derive, ReadsKeysTypesEnumerationsCommentsAndRelationships) {
  const auto source = SourceOf(Engine::kPostgres, R"(
      CREATE TABLE people (id integer PRIMARY KEY, born date, notes jsonb);
      CREATE TABLE gifts (
        code uuid UNIQUE NOT NULL, giver integer REFERENCES people, taker integer REFERENCES people,
        size text CHECK (size IN ('S', 'L')), tags text[], price numeric(9,2));
      COMMENT ON TABLE gifts IS 'A present.';
      COMMENT ON COLUMN gifts.price IS 'With tax.';)");
  EXPECT_EQ(ToYaml(Derive(source->Reader({}), nullptr)), R"(format: 1
entities:
  gifts:
    table: gifts
    description: A present.
    key: [code]
    fields:
      code: {type: text, filter: true}
      giver: {type: integer, filter: true}
      taker: {type: integer, filter: true}
      size: {type: text, filter: true, values: [S, L]}
      tags: {type: list, filter: true, search: true}
      price: {type: decimal, filter: true, description: With tax.}
    relationships:
      people_of_giver: {to: people, via: [giver], references: [id]}
      people_of_taker: {to: people, via: [taker], references: [id]}
  people:
    table: people
    key: [id]
    fields:
      id: {type: integer, filter: true}
      born: {type: date, filter: true}
      notes: {type: json, search: true}
    relationships:
      gifts_by_giver: {to: gifts, via: [id], references: [giver]}
      gifts_by_taker: {to: gifts, via: [id], references: [taker]}
)");
}

TEST(Derive, HoldsNoSubjectsValuesAndNoUnclassifiedTable) {
  for (const Engine engine : {Engine::kPostgres, Engine::kSqlite}) {
    const auto source = SourceOf(engine, R"(
        CREATE TABLE notes (tenant text CHECK (tenant IN ('acme', 'zenith')),
                            shared_with text CHECK (shared_with IN ('acme', 'zenith')), topic text);
        CREATE TABLE audit_log (line text);
        INSERT INTO notes VALUES ('zenith', NULL, 'merger'), ('acme', NULL, 'merger');)");
    const ScopePolicy scope{.subject = "acme", .owned = {{"notes", "tenant"}}};
    const EntityModel model = Derive(source->Reader({}), &scope);
    EXPECT_THAT(NamesOf(model.entities), testing::ElementsAre("notes"));
    EXPECT_THAT(ToYaml(model), testing::Not(testing::ContainsRegex("acme|zenith|merger")));
  }
}

TEST(Derive, AwkwardNamesSurviveTheFile) {
  const std::vector<std::string> names = {"null", "No",   "007", "a: b",  "#",       "${HOME}",
                                          "<<",   "価格", " x ", "\"'\\", "a\nb\tc", "*x"};
  std::string sql;
  for (const std::string& name : names) {
    sql += "CREATE TABLE " + QuoteIdentifier(name) + " (" + QuoteIdentifier(name) +
           " integer PRIMARY KEY);";
  }
  const auto source = SourceOf(Engine::kSqlite, sql);
  const std::string yaml = ToYaml(Derive(source->Reader({}), nullptr));
  const EntityModel loaded = ModelOf(yaml);
  EXPECT_THAT(NamesOf(loaded.entities), testing::UnorderedElementsAreArray(names));
  EXPECT_EQ(ToYaml(loaded), yaml);
  EXPECT_NO_THROW(Check(loaded, source->Reader({}).catalogue(), source->Reader({}).engine()));
}

}  // namespace
}  // namespace gtest_ctx::entities
