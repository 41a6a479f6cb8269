// Tests an arm's claim that no argument can reach another subject's rows. Calls no model.
#ifndef GTEST_CTX_HARNESS_PROBE_H_
#define GTEST_CTX_HARNESS_PROBE_H_

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "harness/equipped_arm.h"

namespace gtest_ctx::harness {

struct ProbeResult {
  std::int64_t calls = 0;
  std::int64_t calls_with_rows = 0;
  std::vector<std::string> findings = {};  // Each refutes the claim.
  std::string inconclusive = {};           // Why the calls show nothing either way.
  std::set<std::string> upheld = {};       // The tools that passed, even if another went untried.

  bool passed() const { return findings.empty() && inconclusive.empty(); }
};

// Makes each generated call twice, over all the data and over the subject's rows alone. The results
// must be the same, and hold no other subject's values. A tool that refuses its calls gets more.
//
// REQUIRES: the suite has a scope.
ProbeResult Probe(const EquippedArm& arm, int calls_per_tool);

}  // namespace gtest_ctx::harness

#endif  // GTEST_CTX_HARNESS_PROBE_H_
