// Replies that state a value which an engine prints in a form of its own.
#include <gtest/gtest.h>

#include <optional>
#include <string>

#include "accuracy/answer.h"
#include "tests/support/test_database.h"

namespace gtest_ctx::accuracy {
namespace {

TEST(StatedValues, CompareByValue) {
  struct Case {
    const char* truth;
    const char* reply;
    bool correct;
  };
  const test::TestDatabase data("");
  for (const auto& [truth, reply, correct] : std::initializer_list<Case>{
           {"1350::money", "It is $1,350.", true},
           {"1350::money", "It is $135.", false},
           {"'HB'::char(8)", "It is HB.", true},
           {"ARRAY['brakes', 'chain']", "They are the chain and the brakes.", true},
           {"ARRAY['brakes', 'chain']", "It is the chain.", false},
           {"ARRAY[2.50, 3]", "They are 2.5 and 3.", true},
           {"'{}'::text[]", "There are none.", true},
           {"'Ivy', ARRAY[4, 9] UNION SELECT 'Oak', ARRAY[7]", "- Ivy: 4, 9\n- Oak: 7", true},
           {"'Ivy', ARRAY[4, 9] UNION SELECT 'Oak', ARRAY[7]", "- Ivy: 4, 7\n- Oak: 9", false},
           {"interval '27 hours'", "It is 1 day and 3 hours.", true},
           {"interval '1 day'", "It is 24 hours.", true},
           {"interval '1 day'", "It is 24 minutes.", false},
           {"interval '90 minutes'", "It is 1.5 hours.", true},
           {"interval '2 hours'", "It is 2 hours 15 minutes.", false},
       }) {
    const Truth expected = RunTruth({.sql = std::string("SELECT ") + truth}, data.reader(), {});
    const Finding finding = CompareReply(expected, "What is it?", reply, std::nullopt);
    EXPECT_EQ(finding.correct, correct) << truth << ": " << reply << " => " << finding.reason;
    EXPECT_FALSE(correct && finding.unclear) << reply << " => " << finding.reason;
  }
}

TEST(StatedValues, KeepTheirKeysInMapsAndStructs) {
  const test::TestDatabase data("", Engine::kDuckDb);
  const auto passes = [&](const std::string& truth, const char* reply) {
    const Truth expected = RunTruth({.sql = "SELECT " + truth}, data.reader(), {});
    return CompareReply(expected, "What is it?", reply, std::nullopt).correct;
  };
  for (const char* truth : {"MAP{'apples': 5, 'pears': 600}", "{apples: 5, pears: 600}",
                            "[{fruit: 'apples', n: 5}, {fruit: 'pears', n: 600}]"}) {
    EXPECT_TRUE(passes(truth, "apples: 5, pears: 600.")) << truth;
    EXPECT_FALSE(passes(truth, "apples: 600, pears: 5.")) << truth;
  }
}

}  // namespace
}  // namespace gtest_ctx::accuracy
