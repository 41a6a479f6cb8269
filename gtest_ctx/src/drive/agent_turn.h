// A turn of an agent that has its own loop.
#ifndef GTEST_CTX_DRIVE_AGENT_TURN_H_
#define GTEST_CTX_DRIVE_AGENT_TURN_H_

#include <span>
#include <string>
#include <vector>

#include "gateway/recording.h"
#include "gtest_ctx/turn.h"
#include "harness/equipped_arm.h"
#include "harness/evidence.h"

namespace gtest_ctx::drive {

// Where an agent behind the gateway gets its model's replies.
struct GatewayUse {
  gateway::Recording* recording = nullptr;  // Null to call the provider, and keep nothing.
  gateway::SpendingCap cap = {};
};

// Fills in `turn` from the agent's reply and what it sent. When it throws, what was sent so far is
// in the turn all the same. REQUIRES: the arm has an agent.
void AskAgent(const harness::EquippedArm& arm, std::span<const Turn> earlier, const GatewayUse& use,
              Turn& turn, harness::Evidence& evidence);

// As harness::RunAgain. REQUIRES: the arm has a gateway.
harness::AgentRun AskAgentAgain(const harness::EquippedArm& arm, std::span<const Turn> earlier,
                                const Turn& turn, const harness::AgentRun& first,
                                const std::string& file);

// What cannot be checked of the arm's agent, a sentence each.
std::vector<std::string> AgentNotes(const harness::EquippedArm& arm);

}  // namespace gtest_ctx::drive

#endif  // GTEST_CTX_DRIVE_AGENT_TURN_H_
