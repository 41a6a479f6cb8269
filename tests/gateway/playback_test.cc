#include "gateway/playback.h"

#include <gmock/gmock.h>

#include <string>
#include <utility>
#include <vector>

#include "base/instant.h"
#include "base/json.h"
#include "gateway/recording.h"
#include "tests/support/scratch_folder.h"

namespace gtest_ctx::gateway {
namespace {

constexpr const char* kOldId = "7c9e6679-7425-40de-944b-e07fc1f90ae7";
constexpr const char* kNewId = "f47ac10b-58cc-4372-a567-0e02b2c3d479";

Exchange Asking(const Json& messages, const char* day = "2026-09-15") {
  return {.operation = *FindOperation("openai/chat/completions"),
          .request = Dump({{"model", "m"}, {"messages", messages}}),
          .sent_at = *ParseInstant(day)};
}

Json Said(const std::string& text) {
  return Json::array({Json{{"role", "user"}, {"content", text}}});
}

Exchange Answered(Exchange exchange, const std::string& text) {
  exchange.status = 200;
  exchange.content_type = "application/json";
  exchange.reply = Dump({{"choices", Json::array({Json{{"message", {{"content", text}}}}})}});
  return exchange;
}

// Between a recording in September and a replay in December.
std::optional<std::string> Miss(const std::string& before, const std::string& now) {
  Exchange asked = Asking(Said(now), "2026-12-31");
  return Playback({Answered(Asking(Said(before)), "Yes.")}).Answer(asked, Playback::Match::kSame);
}

TEST(Playback, AllowsForIdsAndTheTime) {
  const std::vector<std::pair<std::string, std::string>> pairs = {
      {std::string("id:\n") + kOldId, std::string("id:\n") + kNewId},
      {"run req_9f86d081 a", "run req_2c26b46b a"},
      {"call_Qx7Lm2Vb9Tz4Kd8Rw1Yp5Hn", "call_aB3dE6gH9jK2mN5pQ8sT1vW"},
      {"Now 2026-09-15T00:00:01.25+00:00.", "Now 2026-12-30T23:57:11.5+00:00."},
      {"Today is Tuesday, September 15, 2026.", "Today is Thursday, December 31, 2026."},
      {"On 14/09/2026 at 11:59 PM", "On 31/12/2026 at 5:30 AM"},
      {"at 1789430400.25", "at 1798675200.5"},
      {"3 rows, took 0.0012s", "3 rows, took 9e-05s"},
      {R"({"elapsed_ms": 3})", R"({"elapsed_ms": 12})"},
      {"Tue Sep 15 00:00:00 2026", "Wed Dec 30 23:58:17 2026"},
      {"Time: 23:59:01", "Time: 00:00:00"},
      {R"({"duration_ms": 0.501})", R"({"duration_ms": 0.503})"},
      {"3 rows in 5 ms", "3 rows in 11 ms"}};
  for (const auto& [before, now] : pairs) EXPECT_EQ(Miss(before, now), std::nullopt) << before;
}

TEST(Playback, IsStaleForAnyOtherChange) {
  const std::vector<std::pair<std::string, std::string>> pairs = {
      {"total 1540", "total 1541"},
      {"a > b", "a < b"},
      {"due 2026-03-01", "due 2026-03-02"},
      {"due 2026-09-15", "due 2026-09-16"},
      {"account 12345678", "account 87654321"},
      {"00000000-0000-0000-0000-00000000000a", "00000000-0000-0000-0000-00000000000b"},
      {"getCustomerInvoices2025", "getCustomerInvoices2026"},
      {R"({"duration_ms": 3})", R"({"duration_ms": 12})"},
      {"opens at 09:10", "opens at 10:10"},
      {"You took 5 orders", "You took 3 orders"},
      {"we took $8851", "we took $1540"},
      {R"({"elapsed_days": 3})", R"({"elapsed_days": 12})"},
      {std::string(kOldId) + " owes 5", std::string(kNewId) + " owes 6"}};
  for (const auto& [before, now] : pairs) {
    EXPECT_THAT(Miss(before, now), testing::Optional(testing::HasSubstr("changed from"))) << before;
  }
}

TEST(Playback, IsStaleForATimeThatMayBeData) {
  const auto miss = [](const std::string& before, const std::string& now,
                       const std::string& reply) {
    const auto result = [](const std::string& text) {
      return Asking(
          Json::array({Json{{"role", "tool"}, {"tool_call_id", "a"}, {"content", text}}}));
    };
    Exchange asked = result(now);
    return Playback({Answered(result(before), reply)})
        .Answer(asked, Playback::Match::kSame)
        .has_value();
  };
  EXPECT_TRUE(miss("2026-09-15", "2026-09-16", "Today."));
  EXPECT_TRUE(miss("2026-09-15 08:00:00", "2026-09-15 03:00:00", "At 2026-09-15 08:00:00."));
  EXPECT_TRUE(miss("answered in 55 seconds", "answered in 300 seconds", "It was 55."));
  EXPECT_FALSE(miss("1555 rows in 55 ms", "1555 rows in 300 ms", "There are 1555."));
}

TEST(Playback, FollowsIdsThatChangePlaces) {
  const std::string old_first = std::string(kOldId) + ' ' + kNewId;
  const std::string new_first = std::string(kNewId) + ' ' + kOldId;
  Exchange asked = Asking(Said(new_first));
  ASSERT_EQ(Playback({Answered(Asking(Said(old_first)), old_first)})
                .Answer(asked, Playback::Match::kSame),
            std::nullopt);
  EXPECT_EQ(ReadReply(asked)->message.text, new_first);
}

TEST(Playback, GivesTheNewIdWhereTheReplyRepeatsTheOld) {
  Exchange asked = Asking(Said(kNewId));
  Playback({Answered(Asking(Said(kOldId)), std::string("It is ") + kOldId)})
      .Answer(asked, Playback::Match::kSame);
  EXPECT_EQ(ReadReply(asked)->message.text, std::string("It is ") + kNewId);
}

TEST(Playback, IsStaleWhenAStreamSplitsSuchAnId) {
  Exchange known = Answered(Asking(Said(kOldId)), "");
  known.content_type = "text/event-stream";
  known.reply = R"(data: {"choices": [{"delta": {"content": "7c9e6679-7425"}}]})"
                "\n\n"
                R"(data: {"choices": [{"delta": {"content": "-40de-944b-e07fc1f90ae7"}}]})"
                "\n\ndata: [DONE]\n\n";
  Exchange asked = Asking(Said(kNewId));
  EXPECT_THAT(Playback({known}).Answer(asked, Playback::Match::kSame),
              testing::Optional(testing::HasSubstr("streamed reply repeats")));
}

TEST(Playback, GivesEachReplyOnceAndInAnyOrder) {
  Playback playback(
      {Answered(Asking(Said(kOldId)), "first"), Answered(Asking(Said(kNewId)), "second")});
  for (const auto& [question, reply] : {std::pair{kNewId, "second"}, {kOldId, "first"}}) {
    Exchange asked = Asking(Said(question));
    ASSERT_EQ(playback.Answer(asked, Playback::Match::kSame), std::nullopt);
    EXPECT_EQ(ReadReply(asked)->message.text, reply);
  }
  Exchange again = Asking(Said(kOldId));
  EXPECT_EQ(playback.Answer(again, Playback::Match::kSame),
            "it makes more model calls than were recorded");
}

TEST(Playback, TakesResultsInAnyOrder) {
  const Json first = {{"role", "tool"}, {"tool_call_id", "a"}, {"content", "1"}};
  const Json second = {{"content", "2"}, {"tool_call_id", "b"}, {"role", "tool"}};
  Exchange asked = Asking(Json::array({second, first}));
  EXPECT_EQ(Playback({Answered(Asking(Json::array({first, second})), "3")})
                .Answer(asked, Playback::Match::kSame),
            std::nullopt);
}

TEST(FormatOne, AnAgentsRecordingStillPlays) {
  const Terms terms = Recording::Replay(test::SourcePath("tests/formats/v1/gateway_recording"))
                          ->TermsFor({"tickets", "agent"});
  ASSERT_EQ(terms.known.size(), 2);
  Exchange asked{.operation = terms.known[1].operation, .request = terms.known[1].request};
  ASSERT_EQ(Playback(terms.known).Answer(asked, Playback::Match::kSame), std::nullopt);
  EXPECT_EQ(ReadReply(asked)->message.text, R"(I found ["TCK-1001"].)");
  EXPECT_EQ(ReadReply(asked)->usage, (Usage{203, 7}));
}

}  // namespace
}  // namespace gtest_ctx::gateway
