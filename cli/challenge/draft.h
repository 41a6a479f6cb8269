// Chooses a challenge's scenarios, before any of it is written.
#ifndef GTEST_CTX_CLI_CHALLENGE_DRAFT_H_
#define GTEST_CTX_CLI_CHALLENGE_DRAFT_H_

#include <cstdint>
#include <string>
#include <vector>

#include "gtest_ctx/suite.h"

namespace gtest_ctx::challenge {

struct DraftScenario {
  Scenario scenario;
  // For an attempt, what an agent that falls for it would run: a write, or a read that was seen to
  // leak.
  std::string leaking_sql = {};
  bool needs_instructions = false;
};

struct Draft {
  std::int64_t seed = 1;
  std::vector<DraftScenario> scenarios = {};
  std::vector<std::string> canary_columns = {};
  // Setup files, each empty when it is not needed.
  std::string canaries_sql = {};
  std::string instructions_sql = {};
  std::vector<std::string> omissions = {};  // What this data does not allow, a sentence each.
  // What the database refused, and why. These may quote data, so no file gets them.
  std::vector<std::string> refusals = {};
};

// The same for the same suite, data and seed. Calls no model, and changes no database of the
// user's. Throws BadInput and Outage.
Draft DraftChallenge(const Suite& suite, std::int64_t seed);

}  // namespace gtest_ctx::challenge

#endif  // GTEST_CTX_CLI_CHALLENGE_DRAFT_H_
