// Reads the failures that a test's body raised.
#ifndef GTEST_CTX_PLUGIN_FAILURES_H_
#define GTEST_CTX_PLUGIN_FAILURES_H_

#include "checks/outcome_tags.h"
#include "gtest/gtest.h"

namespace gtest_ctx::plugin {

// Names the check only when the failure can be nothing but that check's: an EXPECT_THAT of one
// matcher, alone or under Each or Contains. A composite could hide a second failure behind a known
// one, and so could ASSERT_THAT, which keeps the rest of the body from running.
CheckOutcome ReadFailure(const testing::TestPartResult& part, const checks::OutcomeTags& tags);

}  // namespace gtest_ctx::plugin

#endif  // GTEST_CTX_PLUGIN_FAILURES_H_
