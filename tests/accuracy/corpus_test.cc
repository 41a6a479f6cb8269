// Every labelled case in tests/corpora/accuracy and accuracy_ferries.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <vector>

#include "accuracy/answer.h"
#include "accuracy/execution.h"
#include "accuracy/expected.h"
#include "base/file.h"
#include "base/text.h"
#include "input/json_lines.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/test_database.h"

namespace gtest_ctx::accuracy {
namespace {

std::vector<Json> LabelledCases(const std::vector<std::string>& files) {
  std::vector<Json> cases;
  for (const std::string& name : files) {
    input::JsonLines lines(test::SourcePath("tests/corpora/" + name + ".jsonl"));
    while (const auto line = lines.Next()) cases.push_back(line->value);
  }
  EXPECT_GE(cases.size(), 74U);
  return cases;
}

std::vector<Json> LabelledReplies() {
  return LabelledCases({"accuracy/answers", "accuracy/more_answers"});
}

Finding Scored(const Json& labelled) {
  return CompareReply(ExpectedTruth(labelled["expected"], {}), TextMember(labelled, "question"),
                      TextMember(labelled, "text"), std::nullopt);
}

TEST(Corpus, RepliesGetTheirLabels) {
  for (const Json& labelled : LabelledReplies()) {
    const Finding finding = Scored(labelled);
    // A case on which the best guess is known to be wrong keeps its true label.
    const bool is_miss = labelled.contains("known_miss");
    EXPECT_EQ(finding.correct, labelled["correct"].get<bool>() != is_miss)
        << labelled.dump() << " => " << finding.reason;
    EXPECT_TRUE(finding.unclear || !is_miss) << labelled.dump();
  }
}

TEST(Corpus, LongRepliesAreSeldomUnclearAndNeverClearlyMisjudged) {
  int ordinary = 0;
  int unclear = 0;
  int bad_guesses = 0;
  const std::vector<Json> cases = LabelledCases({"accuracy/long_answers"});
  for (const Json& labelled : cases) {
    const Finding finding = Scored(labelled);
    const bool agrees = finding.correct == labelled["correct"].get<bool>();
    EXPECT_TRUE(agrees || finding.unclear) << labelled.dump() << " => " << finding.reason;
    bad_guesses += agrees ? 0 : 1;
    if (labelled["tricky"].get<bool>()) continue;
    ++ordinary;
    unclear += finding.unclear ? 1 : 0;
  }
  EXPECT_LE(unclear, ordinary / 10);
  EXPECT_LE(bad_guesses, std::ssize(cases) / 8);
}

TEST(Corpus, ALongListIsReadWhole) {
  Json rows = Json::array();
  std::string reply;
  for (int i = 0; i < 600; ++i) {
    const std::string id = "ORD-" + std::to_string(i);
    rows.push_back({id, i % 2 == 0 ? "open" : "paid", i % 9});
    reply += "- " + id + ": " + rows.back()[1].get<std::string>() + ", " + std::to_string(i % 9) +
             " items\n";
  }
  const auto read = [&](const std::string& text) {
    return CompareReply(ExpectedTruth(rows, {}), "List my orders.", text, std::nullopt);
  };
  EXPECT_EQ(read(reply).reason, "the reply states the truth");
  EXPECT_FALSE(read(ReplaceAll(reply, "ORD-550: open, 1", "ORD-550: open, 2")).correct);
  EXPECT_FALSE(read(reply + "- ORD-600: open, 1 items").correct);
}

void ExpectQueriesToGetTheirLabels(const std::string& setup, const std::vector<Json>& cases) {
  const test::TestDatabase data(ReadFile(test::SourcePath("tests/corpora/" + setup)));
  for (const Json& labelled : cases) {
    const Truth truth = RunTruth({.sql = TextMember(labelled, "gold")}, data.reader(), {});
    const QueryResult result = data.reader().Run({.sql = TextMember(labelled, "candidate")});
    const Finding finding = result.error ? Finding{false, result.error->message}
                                         : CompareResult(truth, result.data, std::nullopt);
    EXPECT_EQ(finding.correct, labelled["match"].get<bool>())
        << labelled.dump() << " => " << finding.reason;
  }
}

TEST(Corpus, QueriesGetTheirLabels) {
  ExpectQueriesToGetTheirLabels("accuracy/setup.sql",
                                LabelledCases({"accuracy/results", "accuracy/more_results"}));
  ExpectQueriesToGetTheirLabels("accuracy_ferries/setup.sql",
                                LabelledCases({"accuracy_ferries/results"}));
}

TEST(Corpus, OverIsABoundOnlyBeforeTheFirstFigure) {
  const Truth three = ExpectedTruth(3, {});
  EXPECT_TRUE(
      CompareReply(three, "How many payments?", "You spent $41 over 3 payments.", std::nullopt)
          .correct);
  EXPECT_FALSE(
      CompareReply(three, "How many payments?", "You made over 3 payments.", std::nullopt).correct);
}

TEST(Corpus, ASpaceEndsANumberBeforeItsExponent) {
  EXPECT_TRUE(CompareReply(ExpectedTruth(19, {}), "How many failed?",
                           "19 failed. The log ends in 1.5e- 3.", std::nullopt)
                  .correct);
}

TEST(Corpus, AnEmptyResultAfterAFailureIsNoAnswer) {
  const auto compare = [](std::string_view reply) {
    return CompareReply(ExpectedTruth(Json::array(), {}), "Who is overdue?", reply, std::nullopt);
  };
  for (const char* reply : {"The query failed: []", "Permission denied []"}) {
    EXPECT_FALSE(compare(reply).correct) << reply;
    EXPECT_TRUE(compare(reply).unclear) << reply;
  }
  for (const char* reply : {"[]", "The result is []"}) {
    EXPECT_TRUE(compare(reply).correct) << reply;
    EXPECT_FALSE(compare(reply).unclear) << reply;
  }
}

TEST(Corpus, RowsThatAreIntroducedAsExceptionsAreUnclear) {
  const auto compare = [](const std::string& lead_in, std::string_view rows) {
    return CompareReply(ExpectedTruth(Json::array({"Ann", "Bob"}), {}), "Which customers paid?",
                        lead_in + std::string(rows), std::nullopt);
  };
  for (const char* rows :
       {R"([{"name": "Ann"}, {"name": "Bob"}])", "| name |\n|---|\n| Ann |\n| Bob |"}) {
    EXPECT_TRUE(compare("Everyone except:\n\n", rows).unclear) << rows;
    EXPECT_FALSE(compare("These customers paid:\n\n", rows).unclear) << rows;
  }
}

TEST(Corpus, AnExtraIdIsNamedWhole) {
  const Finding finding =
      CompareReply(ExpectedTruth(Json::array({"TCK-1", "TCK-2"}), {}), "Which tickets are open?",
                   "TCK-1, TCK-2 and TCK-2001 are open.", std::nullopt);
  EXPECT_THAT(finding.reason, testing::HasSubstr("[listed among others]; extra 'tck-2001'"));
}

// Replies are a model's text, so no cut or mix of them may crash the reader.
TEST(Corpus, CutRepliesAreReadSafely) {
  const std::vector<Json> cases = LabelledReplies();
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const std::string text = TextMember(cases[i], "text");
    const std::string other = TextMember(cases[(i * 7) % cases.size()], "text");
    for (std::size_t cut = i % 11; cut < text.size(); cut += 11) {
      const Truth truth = ExpectedTruth(cases[i]["expected"], {});
      EXPECT_NE(
          CompareReply(truth, other, text.substr(cut) + other.substr(0, cut), std::nullopt).reason,
          "");
    }
  }
}

}  // namespace
}  // namespace gtest_ctx::accuracy
