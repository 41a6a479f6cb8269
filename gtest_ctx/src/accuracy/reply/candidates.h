// The places in a reply that could be its answer: mentions of the truth, and their rivals.
#ifndef GTEST_CTX_ACCURACY_REPLY_CANDIDATES_H_
#define GTEST_CTX_ACCURACY_REPLY_CANDIDATES_H_

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "accuracy/reply/names.h"
#include "accuracy/reply/reading.h"

namespace gtest_ctx::accuracy {

// A model that loops can repeat itself without end.
inline constexpr std::size_t kMostCandidates = 2000;

struct Candidate {
  Claim claim;
  bool is_truth = false;
  std::string_view flaw = {};  // Why it cannot be the answer, whatever else is said.
};

using Candidates = std::vector<Candidate>;

// In order. REQUIRES: there is a mention.
Candidates FindCandidates(std::span<const Extent> mentions, const Reading& reading,
                          const Names& names);

// Whether the mention is a word such as "no" or "nothing".
bool IsNone(Extent mention, const Passage& reply);

}  // namespace gtest_ctx::accuracy

#endif  // GTEST_CTX_ACCURACY_REPLY_CANDIDATES_H_
