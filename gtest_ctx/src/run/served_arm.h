// An arm's tools, for a model that the runner does not drive.
#ifndef GTEST_CTX_RUN_SERVED_ARM_H_
#define GTEST_CTX_RUN_SERVED_ARM_H_

#include <string>

#include "mcp/server.h"
#include "run/equipped_arm.h"

namespace gtest_ctx::run {

// The arm's tools, and the session's that say who is signed in and what time it is. All calls make
// one conversation as `subject`. The suite and the arm must outlive the offer.
mcp::Offer OfferOf(const Suite& suite, const EquippedArm& arm, const std::string& subject);

}  // namespace gtest_ctx::run

#endif  // GTEST_CTX_RUN_SERVED_ARM_H_
