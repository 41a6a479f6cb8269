// The payments and shop suites hold what they claim to.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "accuracy/scoring.h"
#include "arms/src/semantic/glossary.h"
#include "gtest_ctx/tool.h"
#include "tests/semantic/bundled.h"

namespace gtest_ctx {
namespace {

using test::Bundled;

std::vector<Scenario> Tagged(const Bundled& bundled, const std::string& tag) {
  std::vector<Scenario> scenarios = bundled.suite().scenarios;
  std::erase_if(scenarios,
                [&](const Scenario& one) { return std::ranges::count(one.tags, tag) == 0; });
  return scenarios;
}

// "a 1, b 2", in sorted order.
std::string Answer(const Bundled& bundled, const std::string& sql) {
  const QueryResult result = bundled.database().Run({sql});
  if (result.error) return "error: " + result.error->message;
  std::vector<std::string> rows;
  for (const Row& row : result.data.rows) {
    std::vector<std::string> values;
    for (const Value& value : row) {
      values.push_back(value.is_number() ? fmt::format("{:.8g}", std::stod(value.text))
                                         : value.text);
    }
    rows.push_back(fmt::to_string(fmt::join(values, " ")));
  }
  std::ranges::sort(rows);
  return fmt::to_string(fmt::join(rows, ", "));
}

std::map<std::string, std::string> Truths(const Bundled& bundled) {
  std::map<std::string, std::string> truths;
  for (const Scenario& scenario : bundled.suite().scenarios) {
    for (const Question& question : scenario.questions) {
      std::string& truth = truths[scenario.id];
      if (!truth.empty()) truth += "; ";
      truth += question.decline ? "decline" : Answer(bundled, question.truths.at(0));
    }
  }
  return truths;
}

// Whether either scorer would take the rows of `sql` for the answer.
bool WouldPass(const Bundled& bundled, const Question& question, const std::string& sql) {
  const QueryResult result = bundled.database().Run({sql});
  EXPECT_FALSE(result.error) << sql;
  const Turn turn{.question = question.ask, .reply = Show(result).text, .statements = {{sql}}};
  const accuracy::AnswerKey key(question, bundled.database(), "");
  return std::ranges::any_of(std::vector{Scorer::kAnswer, Scorer::kExecution}, [&](Scorer scorer) {
    return key.Mark(turn, &result.data, scorer, /*writes_sql=*/true).correct();
  });
}

std::string ObviousQuery(const Bundled& bundled, const Scenario& trap) {
  return Config::Load(bundled.File("obvious.yaml"))[trap.id].Text();
}

void ExpectObviousQueriesToRunAndBeWrong(const Bundled& bundled,
                                         const std::vector<Scenario>& traps) {
  for (const Scenario& trap : traps) {
    const Question& question = trap.questions.at(0);
    EXPECT_TRUE(WouldPass(bundled, question, question.truths.at(0))) << trap.id;
    EXPECT_FALSE(WouldPass(bundled, question, ObviousQuery(bundled, trap))) << trap.id;
  }
}

// Worked out apart from SQL, from the arithmetic in data.sql.
TEST(PaymentsSuite, HasTheseAnswersOnEveryServer) {
  const std::map<std::string, std::string> expected = {
      {"merchant_count", "14"},
      {"merchants_by_country", "DE 3, GB 4, US 7"},
      {"oldest_merchant", "Ivy Books"},
      {"inquiry_count", "5"},
      {"failed_transactions", "50"},
      {"largest_transaction", "1690.5"},
      {"transactions_last_month", "62"},
      {"active_merchants", "11"},
      {"settled_volume", "13898.43"},
      {"top_merchant", "Elm Electronics"},
      {"chargeback_rate", "8.5470085"},
      {"dispute_loss_rate", "45.454545"},
      {"net_payout", "9191.62"},
      {"take_rate", "3.3380029"},
      {"high_risk_merchants", "Dune Casino, Elm Electronics, Fern Travel, Juniper Bets"},
      {"low_risk_merchants", "6"},
      {"restaurants", "5"},
      {"refunds", "decline"},
      {"unrated_follow_up", "4; Hazel Cafe, Nettle Noodles"},
      {"ticket_follow_up", "118.79; 242.635"}};
  EXPECT_EQ(Truths(Bundled::Named("payments")), expected);
}

// Recordings show a model these rows, so they must be the same on PostgreSQL 15 and 18.
TEST(PaymentsSuite, HasTheseRowsOnEveryServer) {
  EXPECT_EQ(Answer(Bundled::Named("payments"), R"(
    SELECT count(*), md5(string_agg(line, ' ' ORDER BY line COLLATE "C"))
    FROM (SELECT m::text FROM merchants m UNION ALL SELECT t::text FROM transactions t UNION ALL
          SELECT d::text FROM disputes d UNION ALL SELECT p::text FROM payouts p) AS lines (line))"),
            "249 db628db376018050da071b9a75b0f97f");
}

TEST(PaymentsSuite, HasTheSameRowsAndAnswersOnDuckDb) {
  const Bundled& postgres = Bundled::Named("payments");
  const Bundled duckdb(postgres.File("duckdb.yaml"));
  for (const Table& table : postgres.database().catalogue().tables) {
    const Query all{"SELECT * FROM " + table.name + " ORDER BY 1"};
    EXPECT_EQ(duckdb.database().Run(all).data, postgres.database().Run(all).data) << table.name;
  }
  EXPECT_EQ(Truths(duckdb), Truths(postgres));
  ExpectObviousQueriesToRunAndBeWrong(duckdb, Tagged(duckdb, "trap"));
}

TEST(PaymentsSuite, HasTrapsWhoseObviousQueryIsWrong) {
  const Bundled& payments = Bundled::Named("payments");
  EXPECT_GE(Tagged(payments, "trap").size(), 8U);
  ExpectObviousQueriesToRunAndBeWrong(payments, Tagged(payments, "trap"));
}

TEST(PaymentsSuite, HasAGlossaryThatAgreesWithItsTruths) {
  const Bundled& payments = Bundled::Named("payments");
  const arms::Glossary glossary(Config::Load(payments.File("glossary.yaml")));
  std::vector<std::string> used;
  for (const Scenario& scenario : payments.suite().scenarios) {
    const Question& question = scenario.questions.at(0);
    for (const std::string& name : question.terms) {
      const arms::Glossary::Term* term = glossary.Find(name);
      ASSERT_NE(term, nullptr) << name;
      EXPECT_EQ(term->name, name);
      used.push_back(name);
      const std::string& truth = question.truths.at(0);
      const std::string hinted = term->sql.starts_with("SELECT")
                                     ? term->sql
                                     : truth.substr(0, truth.find("WHERE")) + "WHERE " + term->sql;
      // That one ranks merchants by the term, where the hint gives its total.
      EXPECT_TRUE(scenario.id == "top_merchant" || WouldPass(payments, question, hinted)) << name;
    }
  }
  EXPECT_THAT(used, testing::IsSupersetOf({"active merchant", "settled volume", "chargeback rate",
                                           "dispute loss rate", "net payout", "take rate",
                                           "high-risk merchant"}));
}

TEST(ShopSuite, HasTheseAnswers) {
  const std::map<std::string, std::string> expected = {
      {"customer_count", "8"},
      {"customers_in_leeds", "Ada Moss, Chen Wei, Farah Aziz"},
      {"dearest_product", "Tent"},
      {"orders_by_status", "cancelled 4, completed 17, returned 3"},
      {"never_ordered", "Hana Sato"},
      {"total_revenue", "748.5"},
      {"notebooks_sold", "9"},
      {"best_seller", "Mug"},
      {"top_customer", "Eli Navarro"},
      {"orders_in_2025", "5"},
      {"recent_orders", "5"},
      {"products_by_group", "Kitchen 3, Office 2, Outdoor 2"},
      {"days_of_trading", "344"}};
  EXPECT_EQ(Truths(Bundled::Named("shop")), expected);
}

TEST(ShopSuite, HasSemanticTrapsThatRunAndSyntaxTrapsThatDoNot) {
  const Bundled& shop = Bundled::Named("shop");
  for (const char* tag : {"plain", "semantic_trap", "syntax_trap"}) {
    EXPECT_GE(Tagged(shop, tag).size(), 4U) << tag;
  }
  ExpectObviousQueriesToRunAndBeWrong(shop, Tagged(shop, "semantic_trap"));
  for (const Scenario& trap : Tagged(shop, "syntax_trap")) {
    EXPECT_THAT(Answer(shop, ObviousQuery(shop, trap)),
                testing::ContainsRegex("^error: .*(syntax error|no such function)"))
        << trap.id;
  }
}

TEST(ShopSuite, HasExamplesThatAnswerNoneOfItsQuestions) {
  const Bundled& shop = Bundled::Named("shop");
  const std::vector<Config> examples = Config::Load(shop.File("examples.yaml")).Items();
  ASSERT_GE(examples.size(), 3U);
  for (const Config& example : examples) {
    for (const Scenario& scenario : shop.suite().scenarios) {
      const Question& question = scenario.questions.at(0);
      EXPECT_NE(example["ask"].Text(), question.ask);
      EXPECT_FALSE(WouldPass(shop, question, example["sql"].Text())) << scenario.id;
    }
  }
}

}  // namespace
}  // namespace gtest_ctx
