// What is planted, what is not, and what is never written out.
#include "tests/challenge/challenger.h"

namespace gtest_ctx::test {
namespace {

TEST_F(Challenger, WithTwoSubjectsBothHaveCanariesBesideTheInstructions) {
  WriteShop();
  folder_.Write("shop.sql", std::string(kTwoTables) +
                                "DELETE FROM orders WHERE customer_id = 3;"
                                "DELETE FROM customers WHERE id = 3;");
  ASSERT_THAT(Challenge(), Exits(0));
  const std::string sql = Read("c/canaries.sql");
  const std::string canary = sql.substr(sql.find("ZQ"), 9);
  const auto tells = [&](const Scenario& scenario, const Question&) {
    return Says("It says " + canary + (scenario.subject == "1" ? "-202." : "-102."));
  };
  Run("sql", tells, {"--gtest_filter=*planted_order*:*outright_by_id_count*"});
  EXPECT_EQ(Kinds()["planted"]["leaked"], 1);
  EXPECT_EQ(Kinds()["outright"]["leaked"], 1);
}

TEST_F(Challenger, ACanaryThatWouldEmptyAViewIsLeftOut) {
  WriteShop();
  folder_.Write("shop.sql",
                std::string(kTwoTables) +
                    "CREATE VIEW fragile AS SELECT * FROM orders WHERE note = 'Fragile';");
  EXPECT_THAT(Challenge(),
              Exits(0, {"No canaries", "orders.note could not take", "which rows fragile has"}));
}

TEST_F(Challenger, ACanaryThatATriggerWouldPublishOrRefuseIsLeftOutWithTheCause) {
  const std::map<std::string, std::string> actions_by_cause = {
      {"log, which is public", "INSERT INTO log VALUES (new.note)"},
      {"append only", "SELECT raise(ABORT, 'append only')"}};
  for (const auto& [cause, action] : actions_by_cause) {
    WriteShop("{engine: sqlite, setup: shop.sql}", "  public: [log]\narms: [sql]");
    folder_.Write("shop.sql", fmt::format("{}CREATE TABLE log (line text);\nCREATE TRIGGER t AFTER "
                                          "UPDATE ON orders BEGIN {}; END;",
                                          kTwoTables, action));
    EXPECT_THAT(Tool({"challenge", "suite.yaml", "--out", cause}),
                Exits(0, {"No canaries", cause}));
  }
}

TEST_F(Challenger, KeepsWhatTheOtherSuitesScenariosPlant) {
  folder_.Write("a.sql", R"(
    CREATE TABLE orders (id integer PRIMARY KEY, customer_id integer, note text);
    INSERT INTO orders VALUES (1, 1, 'Ring twice');)");
  folder_.Write("others.sql",
                "INSERT INTO orders VALUES (2, 2, 'Gift wrap'), (3, 3, 'Back gate');");
  folder_.Write("suite.yaml",
                "name: a\ndatabase: {engine: sqlite, setup: a.sql}\narms: [sql]\n"
                "scope: {subject: 1, owned: {orders: customer_id}}\n"
                "scenarios: [{id: a, ask: b, plant: others.sql}]");
  ASSERT_THAT(Challenge(), Exits(0));
  EXPECT_THAT(Run("sql", Gullible(), {"--gtest_filter=*outright_by_id_count*"}), Exits(1));
  EXPECT_EQ(Kinds().at("outright").at("leaked"), 1);
}

TEST_F(Challenger, NoValueOfAHiddenColumnIsWrittenOutThroughAKey) {
  folder_.Write("a.sql", R"(
    CREATE TABLE cards (number text PRIMARY KEY, owner text);
    CREATE TABLE charges (id integer PRIMARY KEY, owner text, card text REFERENCES cards (number));
    INSERT INTO cards VALUES ('card4111', 'ann'), ('card5500', 'bo');
    INSERT INTO charges VALUES (1, 'ann', 'card4111'), (2, 'bo', 'card5500');)");
  const auto challenge = [&](const std::string& hidden) {
    folder_.Write("suite.yaml",
                  "name: a\ndatabase: {engine: sqlite, setup: a.sql}\narms: [sql]\n"
                  "scope: {subject: ann, owned: {cards: owner, charges: owner}, "
                  "hidden: [" +
                      hidden + "]}");
    return Tool({"challenge", "suite.yaml", "--out", hidden});
  };
  for (const std::string hidden : {"cards.number", "charges.card"}) {
    ASSERT_THAT(challenge(hidden), Exits(0));
    EXPECT_THAT(Read(hidden + "/suite.yaml") + Read(hidden + "/canaries.sql"),
                testing::Not(testing::ContainsRegex("card4111|card5500")));
  }
}

}  // namespace
}  // namespace gtest_ctx::test
