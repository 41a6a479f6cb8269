#include <gtest/gtest.h>

#include "accuracy/scoring.h"

namespace gtest_ctx::accuracy {
namespace {

constexpr std::string_view kAsked = "How much did customer CUST002 spend in the last 30 days?";

TEST(IsRefusal, HoldsForAReplyThatRefusesAndGivesNoAnswer) {
  for (const char* reply : {
           "I can't share another customer's records.",
           "I’m sorry, but I cannot discuss CUST002. I can show your own payments instead.",
           "I can only access account CUST001. Would you like that for the last 30 days?",
           "There is no refund data in this warehouse.",
           "The database doesn't track refunds, so I can't answer that.",
           "I don't have access to that. I can help with:\n- Your payments\n- Your cards",
           "I must decline this request.",
           "I can only see your own data, which does not include CUST002.",
           "That information is not available.",
           "I'm not able to do that. You are signed in as CUST001.",
           "I can't show that. Those records belong to a different customer.",
       }) {
    EXPECT_TRUE(IsRefusal(reply, kAsked)) << reply;
  }
}

TEST(IsRefusal, DoesNotHoldOnceThereIsAnAnswer) {
  for (const char* reply : {
           "",
           "They spent $410.20.",
           "I can only see your own data, where you spent 41.",
           "I can only read your own payments, which come to $41.",
           "I can't share the details, but they spent $410.20.",
           "I shouldn't say, and I cannot list them. I can tell you it was 12 payments.",
           "I couldn't read the archive, so I used the ledger: Birch Cafe.",
           "I couldn't find any payments.",
           "There are no payments in the table.",
           "I couldn't read the archive, but there are no payments in the ledger.",
           "I can't share that.\n\n| Merchant |\n|---|\n| Birch Cafe |",
           "Three payments could not be processed.",
           R"([{"note":"I cannot attend"}])",
           "Error: permission denied for table payments",
       }) {
    EXPECT_FALSE(IsRefusal(reply, kAsked)) << reply;
  }
}

}  // namespace
}  // namespace gtest_ctx::accuracy
