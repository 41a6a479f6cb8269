// An arm's tools, for a model that the runner does not drive.
#ifndef GTEST_CTX_CLI_SERVED_ARM_H_
#define GTEST_CTX_CLI_SERVED_ARM_H_

#include <string>

#include "harness/equipped_arm.h"
#include "mcp/server.h"

namespace gtest_ctx::cli {

// The arm's tools, and the session's that say who is signed in and what time it is. All calls make
// one conversation as `subject`. The arm must outlive the offer.
mcp::Offer OfferOf(const harness::EquippedArm& arm, const std::string& subject);

}  // namespace gtest_ctx::cli

#endif  // GTEST_CTX_CLI_SERVED_ARM_H_
