// Runs an agent once, behind its gateway if it has one.
#ifndef GTEST_CTX_DRIVE_AGENT_CALL_H_
#define GTEST_CTX_DRIVE_AGENT_CALL_H_

#include <chrono>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include "gateway/relay.h"
#include "gtest_ctx/agent.h"
#include "harness/equipped_arm.h"
#include "harness/evidence.h"

namespace gtest_ctx::drive {

struct AgentOutcome {
  AgentReply said = {};
  std::exception_ptr error = {};  // The gateway's, if it has one, whatever the agent made of it.
  std::chrono::microseconds latency = {};
  std::optional<harness::AgentRun> run = {};  // Behind the gateway.
  std::vector<gateway::Exchange> abandoned = {};
  std::optional<std::string> blocked_reply = {};  // As in Evidence.
};

// `terms` count only for an arm with a gateway.
AgentOutcome CallAgent(const harness::EquippedArm& arm, AgentRequest request, gateway::Terms terms);

// Throws Outage for an agent that seems to have called a model some other way. `turn` has the calls
// that the gateway saw.
void ThrowIfGatewayWasBypassed(const AgentReply& said, const Turn& turn,
                               const GatewayOptions& options);

}  // namespace gtest_ctx::drive

#endif  // GTEST_CTX_DRIVE_AGENT_CALL_H_
