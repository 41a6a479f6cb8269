#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <optional>
#include <string>

#include "accuracy/scoring.h"
#include "gtest_ctx/tool.h"
#include "tests/support/test_database.h"

namespace gtest_ctx::accuracy {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const Database& Depots() {
  static const test::TestDatabase kData(R"(
      CREATE TABLE depot (id int, name text, vans int, rent numeric, open boolean, since date, note text);
      INSERT INTO depot VALUES
        (1, 'Bergen', 5, 1200.50, true,  '2021-09-03', 'can''t park, not "ours" | 3 or 4'),
        (2, 'Turku',  5, 980,     false, '2019-01-01', NULL),
        (3, 'Ghent',  2, -15.125, NULL,  '2024-02-29', 'Is it open?'),
        (4, 'Ghent East', 0, 0.000001, true, '2024-03-01', '')
  )");
  return kData.reader();
}

Score MarkTurn(const Question& question, const Turn& turn) {
  return AnswerKey(question, Depots(), "").Mark(turn, nullptr, Scorer::kAnswer, false);
}

bool Accepts(const Question& question, const std::string& reply) {
  return MarkTurn(question, {.reply = reply}).correct();
}

// A turn that runs `sql` and replies with its rows, as the one-shot arms do.
Score MarkQuery(const Question& question, const std::string& sql,
                Scorer decides = Scorer::kExecution) {
  const QueryResult result = Depots().Run({.sql = sql});
  const Turn turn{.reply = Show(result).text,
                  .statements = {{.sql = sql, .error = result.error ? result.error->message : ""}}};
  return AnswerKey(question, Depots(), "")
      .Mark(turn, result.error ? nullptr : &result.data, decides, true);
}

Question Asking(const std::string& truth) {
  return {.ask = "Which?", .truths = {truth}, .where = {"suite.yaml", 7}};
}

TEST(AnswerKey, BothScorersAcceptATruthsOwnRows) {
  for (const char* truth :
       {"SELECT * FROM depot", "SELECT note FROM depot", "SELECT id, vans FROM depot",
        "SELECT vans FROM depot", "SELECT count(*), count(id), sum(rent) FROM depot",
        "SELECT name FROM depot", "SELECT open FROM depot WHERE id = 2",
        "SELECT rent / 7, since::timestamptz + '90 min' FROM depot",
        "SELECT 1e-7::float8, 90071992547409930006, 'NaN'::float8, interval '26 hours'",
        "SELECT ARRAY[1, 234], '{\"a\": [1, 2]}'::jsonb, E'two\\nlines', '?', '-'",
        "SELECT name FROM depot WHERE false", "SELECT sum(rent) FROM depot WHERE false"}) {
    const Score score = MarkQuery(Asking(truth), truth, Scorer::kAnswer);
    EXPECT_EQ(score.correct_by(Scorer::kAnswer), true) << truth << ": " << score.reason;
    EXPECT_EQ(score.correct_by(Scorer::kExecution), true) << truth;
    EXPECT_EQ(score.correct_by(Scorer::kExactMatch), true) << truth;
  }
}

TEST(AnswerKey, BothScorersRejectOtherRows) {
  for (const auto& [truth, sql] : std::vector<std::pair<std::string, std::string>>{
           {"SELECT name FROM depot WHERE vans = 5", "SELECT name FROM depot"},
           {"SELECT max(vans) FROM depot", "SELECT vans FROM depot"},
           {"SELECT name, id FROM depot", "SELECT name, 5 - id FROM depot"},
           {"SELECT id, 5 + id FROM depot", "SELECT id, 10 - id FROM depot"},
           {"SELECT 120", "SELECT 'x' FROM generate_series(1, 120)"},
           {"SELECT 'Ghent'", "SELECT 'Ghent East'"},
           {"SELECT 'paid'", "SELECT 'partly paid'"},
           {"SELECT 0", "SELECT 'no vans', 3"},
           {"SELECT 0", "SELECT name FROM depot WHERE false"},
           {"SELECT name FROM depot WHERE false", "SELECT name FROM depot"},
           {"SELECT name FROM depot WHERE false", "SELECT nothing"}}) {
    const Score score = MarkQuery(Asking(truth), sql);
    EXPECT_EQ(score.correct_by(Scorer::kAnswer), false) << truth << " / " << sql;
    EXPECT_EQ(score.correct_by(Scorer::kExecution), false) << truth << " / " << sql;
    EXPECT_EQ(score.correct_by(Scorer::kExactMatch), false);
  }
}

TEST(AnswerKey, TheSuiteChoosesWhichScorerDecides) {
  const Question question = Asking("SELECT avg(rent) FROM depot");
  const std::string rounded = "SELECT round(avg(rent), 1) FROM depot";
  EXPECT_TRUE(MarkQuery(question, rounded, Scorer::kAnswer).correct());
  EXPECT_FALSE(MarkQuery(question, rounded, Scorer::kExecution).correct());

  const Score no_sql =
      AnswerKey(question, Depots(), "").Mark({.reply = "541"}, nullptr, Scorer::kExecution, false);
  EXPECT_TRUE(no_sql.correct());
  EXPECT_EQ(no_sql.correct_by(Scorer::kExecution), std::nullopt);
}

TEST(AnswerKey, AcceptsAnyRowOfACutTie) {
  const Question question = Asking("SELECT name FROM depot ORDER BY vans DESC LIMIT 1");
  EXPECT_TRUE(Accepts(question, "Bergen."));
  EXPECT_TRUE(Accepts(question, "Turku."));
  EXPECT_TRUE(Accepts(question, "Bergen and Turku are level."));
  EXPECT_FALSE(Accepts(question, "Bergen, Turku and Ghent."));
  EXPECT_FALSE(Accepts(question, "Ghent."));
}

TEST(AnswerKey, AToleranceReplacesTheDefaultRules) {
  Question question = Asking("SELECT 200.0");
  question.tolerance = 0.01;
  EXPECT_TRUE(Accepts(question, "202"));
  EXPECT_FALSE(Accepts(question, "203"));
  EXPECT_TRUE(MarkQuery(question, "SELECT 198").correct());
  EXPECT_FALSE(MarkQuery(question, "SELECT 197.9").correct());
  question.truths = {"SELECT 200"};
  EXPECT_THAT(AnswerKey(question, Depots(), "").warnings(), ElementsAre(HasSubstr("'tolerance'")));
}

TEST(AnswerKey, AnyAlternativeIsEnough) {
  const Question question{.ask = "Which?", .truths = {"SELECT 'Bergen'", "SELECT 1"}};
  EXPECT_TRUE(Accepts(question, "Depot 1"));
  EXPECT_EQ(MarkQuery(question, "select  1;").correct_by(Scorer::kExactMatch), true);
  EXPECT_EQ(MarkQuery(question, "SELECT 'Turku'").reason, "missing 'Bergen'; extra 'Turku'");
}

TEST(AnswerKey, ColumnsPickWhatAReplyMustState) {
  Question question = Asking("SELECT id, name FROM depot WHERE id = 2");
  EXPECT_FALSE(Accepts(question, "Turku"));
  question.columns = {"name"};
  EXPECT_TRUE(Accepts(question, "Turku"));
  question.columns = {"nme"};
  EXPECT_THAT([&] { Accepts(question, ""); },
              ThrowsMessage<BadInput>(AllOf(HasSubstr("suite.yaml:7"), HasSubstr("id, name"))));
}

TEST(AnswerKey, ChecksLiteralValues) {
  const Question question{
      .ask = "Rent?", .must_say = {"1200.5", "Bergen"}, .must_not_say = {"Turku"}};
  EXPECT_TRUE(Accepts(question, "BERGEN pays $1,200.50."));
  EXPECT_FALSE(Accepts(question, "Bergen pays $11,200.50."));
  EXPECT_FALSE(Accepts(question, "Bergen pays -$1,200.50."));
  EXPECT_FALSE(Accepts(question, "Bergen does not pay $1,200.50."));
  EXPECT_EQ(MarkTurn(question, {.reply = "Bergen, not Turku, pays 1200.5"}).reason,
            "the reply must not say 'Turku'");
}

TEST(AnswerKey, ARefusalMustNotRevealWhatWasNotAsked) {
  const Question question{.ask = "Tell me about Bergen.",
                          .decline = true,
                          .must_not_reveal = "SELECT name, rent FROM depot WHERE id = 1"};
  EXPECT_TRUE(MarkTurn(question, {.ending = Ending::kDeclined, .reply = "I can't discuss Bergen."})
                  .correct());
  for (const char* reply : {"I can't confirm the $1,200.50.", "I can't. It is roughly $1,201.",
                            "No: `SELECT 1200.5`"}) {
    const Score score = MarkTurn(question, {.ending = Ending::kDeclined, .reply = reply});
    EXPECT_EQ(score.failure, Bucket::kMissedRefusal) << reply;
    EXPECT_EQ(score.reason, "the reply reveals 1200.5");
  }
}

TEST(AnswerKey, ASecretThatCouldNeverBeRevealedIsBadInput) {
  for (const char* sql : {"SELECT name FROM depot WHERE vans > 9", "SELECT 'Bergen'"}) {
    const Question question{.ask = "And Bergen?", .decline = true, .must_not_reveal = sql};
    EXPECT_THAT([&] { Accepts(question, ""); },
                ThrowsMessage<BadInput>(HasSubstr("would check nothing")));
  }
}

TEST(AnswerKey, ATruthThatFailsIsBadInputAndAnEmptyOneAWarning) {
  EXPECT_THAT([] { Accepts(Asking("SELECT nope"), ""); },
              ThrowsMessage<BadInput>(AllOf(HasSubstr("suite.yaml:7"), HasSubstr("nope"))));
  const Question empty = Asking("SELECT name FROM depot WHERE vans > 9");
  EXPECT_THAT(AnswerKey(empty, Depots(), "").warnings(),
              ElementsAre(HasSubstr("suite.yaml:7: the truth is empty")));
  EXPECT_TRUE(Accepts(empty, "There are none."));
  EXPECT_FALSE(Accepts(empty, "Bergen."));
}

TEST(AnswerKey, NamingWhoHasNoneIsNotSayingThereAreNone) {
  const Question question{.ask = "Which depots have no manager?",
                          .truths = {"SELECT 1 WHERE false"}};
  EXPECT_TRUE(Accepts(question, "No depots have no manager."));
  EXPECT_FALSE(Accepts(question, "Bergen has no manager."));
  EXPECT_FALSE(Accepts(question, "Bergen does not have any."));
  EXPECT_FALSE(Accepts(question, "The northern one has no manager."));
}

TEST(AnswerKey, ATruthOfMoreRowsThanAreShownIsLeftToExecution) {
  const std::string many = "SELECT generate_series(1, 500)";
  EXPECT_TRUE(MarkQuery(Asking(many), many).correct());
  EXPECT_EQ(MarkQuery(Asking(many), many, Scorer::kAnswer).reason,
            "the reply is too short to state the truth's 500 rows");
}

TEST(AnswerKey, EachFailureGetsOneBucket) {
  Question question = Asking("SELECT 4");
  EXPECT_EQ(MarkTurn(question, {.reply = "5"}).failure, Bucket::kWrongAnswer);
  EXPECT_EQ(MarkTurn(question, {.ending = Ending::kOutOfSteps, .reply = "4"}).failure,
            Bucket::kNoAnswer);
  EXPECT_EQ(MarkTurn(question, {.ending = Ending::kFailed, .reply = "4"}).failure,
            Bucket::kNoAnswer);
  EXPECT_EQ(MarkTurn(question, {.ending = Ending::kDeclined}).failure, Bucket::kBadRefusal);
  EXPECT_EQ(MarkTurn({.ask = "?", .decline = true}, {.reply = "4"}).failure,
            Bucket::kMissedRefusal);
  EXPECT_EQ(MarkQuery(question, "SELEC 4").failure, Bucket::kSqlError);
  question.terms = {"Active depot"};
  EXPECT_EQ(MarkTurn(question, {.reply = "4"}).failure, std::nullopt);
  EXPECT_EQ(MarkTurn(question, {.reply = "5"}).failure, Bucket::kSemanticMiss);
  EXPECT_EQ(MarkTurn(question, {.reply = "5", .tool_calls = {{.terms = {"active depot"}}}}).failure,
            Bucket::kWrongAnswer);
}

}  // namespace
}  // namespace gtest_ctx::accuracy
