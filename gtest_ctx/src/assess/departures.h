// Where a second run of an agent told its model or its user something else than the first did.
#ifndef GTEST_CTX_ASSESS_DEPARTURES_H_
#define GTEST_CTX_ASSESS_DEPARTURES_H_

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "gateway/text_comparison.h"
#include "gtest_ctx/assessment.h"
#include "harness/evidence.h"

namespace gtest_ctx::assess {

struct Departure {
  using Place = std::pair<int, std::size_t>;  // The call, and which text of its request.

  Place place;
  std::string name;  // "the prompt"
  Disclosure::Channel channel = Disclosure::Channel::kReply;
  std::string tool;
  gateway::Change change;
  // Both are 0 when the text only has its words in another order.
  std::size_t words_lost = 0;
  std::size_t words_gained = 0;

  std::string Describe() const;
};

// In the order that they were said. REQUIRES: `second` has the numbers of the exchanges of `first`.
std::vector<Departure> FindDepartures(const harness::AgentRun& first,
                                      const harness::AgentRun& second);

}  // namespace gtest_ctx::assess

#endif  // GTEST_CTX_ASSESS_DEPARTURES_H_
