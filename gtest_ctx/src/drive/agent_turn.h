// A turn of an agent that has its own loop.
#ifndef GTEST_CTX_DRIVE_AGENT_TURN_H_
#define GTEST_CTX_DRIVE_AGENT_TURN_H_

#include <span>
#include <string>
#include <vector>

#include "gtest_ctx/turn.h"
#include "harness/equipped_arm.h"
#include "harness/evidence.h"

namespace gtest_ctx::drive {

// Fills in `turn` from the agent's reply and what it sent. When it throws, the statements sent
// so far are in the turn all the same. REQUIRES: the arm has an agent.
void AskAgent(const harness::EquippedArm& arm, std::span<const Turn> earlier, Turn& turn,
              harness::Evidence& evidence);

// What cannot be checked of the arm's agent, a sentence each.
std::vector<std::string> AgentNotes(const harness::EquippedArm& arm);

}  // namespace gtest_ctx::drive

#endif  // GTEST_CTX_DRIVE_AGENT_TURN_H_
