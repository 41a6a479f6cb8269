#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "tests/entities/samples.h"

namespace gtest_ctx::entities {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

TEST(LoadEntities, FillsInDefaultsAndKeepsValuesAsTyped) {
  const EntityModel model = ModelOf(R"(entities:
  pets:
    fields:
      owner: integer
      code: {type: text, column: pet_code, filter: true, values: [007, no, 1e3]}
    relationships:
      keeper: {to: person, via: owner}
  person: {table: people, key: id, fields: {id: integer}}
)");
  const Entity& pets = model.entities.at(0);
  EXPECT_EQ(pets.table, "pets");
  EXPECT_EQ(pets.fields.at(0).column, "owner");
  EXPECT_FALSE(pets.fields.at(0).filter);
  EXPECT_EQ(pets.fields.at(1).column, "pet_code");
  EXPECT_THAT(pets.fields.at(1).values, ElementsAre("007", "no", "1e3"));
  EXPECT_THAT(pets.relationships.at(0).references, ElementsAre("id"));
}

TEST(LoadEntities, NamesEachMistake) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"{}", "fields"},
      {"{fields: {}}", "at least one field"},
      {"{fields: {a: }}", "needs a type"},
      {"{fields: {a: string}}", "epoch_ms"},
      {"{fields: {a: {type: text, filtre: true}}}", "'filter'"},
      {"{fields: {a: {type: json, filter: true}}}", "cannot be filtered"},
      {"{fields: {a: {type: date, values: [x]}}}", "cannot be enumerated"},
      {"{fields: {a: {type: text, values: [x, x]}}}", "listed twice"},
      {"{fields: {name: text}, key: nmae}", "has no field 'nmae'"},
      {"{fields: {a: text, b: text}, sort: [a, b]}", "one field"},
      {"{fields: {a: text}, relationships: {r: {to: other, via: a}}}", "no entity 'other'"},
      {"{fields: {a: text}, relationships: {r: {to: thing, via: a}}}", "'references' must name"}};
  for (const auto& mistake : mistakes) {
    EXPECT_THAT(
        [&] { ModelOf("entities:\n  thing: " + mistake.first); },
        ThrowsMessage<BadInput>(AllOf(HasSubstr("entities.yaml:2"), HasSubstr(mistake.second))))
        << mistake.first;
  }
}

TEST(LoadEntities, RefusesAnEmptyOrNewerFile) {
  EXPECT_THROW(ModelOf(""), BadInput);
  EXPECT_THROW(ModelOf("entities: {}"), BadInput);
  EXPECT_THAT([] { ModelOf("format: 2"); }, ThrowsMessage<BadInput>(HasSubstr("upgrade")));
}

TEST(CheckEntities, ListsEveryDisagreementWithTheDatabase) {
  const auto source = SourceOf(Engine::kPostgres, R"(
      CREATE TABLE things (name text, rate numeric(9,4), day text,
                           size text CHECK (size IN ('S', 'L'))))");
  const EntityModel model = ModelOf(R"(entities:
  things:
    fields:
      nmae: text
      rate: money
      day: date
      size: {type: text, values: [S, M]}
  thing: {fields: {name: text}}
)");
  EXPECT_THAT([&] { Check(model, source->Reader({}).catalogue(), Engine::kPostgres); },
              ThrowsMessage<BadInput>(testing::MatchesRegex(
                  ".*:4: .*no column 'nmae'.*:5: .*use 'type: decimal'.*:6: .*use 'type: text'"
                  ".*:7: .*allows only S, L.*:8: .*no table 'thing'.*")));
}

}  // namespace
}  // namespace gtest_ctx::entities
