// One case: a scenario under an arm.
#ifndef GTEST_CTX_RESULT_H_
#define GTEST_CTX_RESULT_H_

#include <iosfwd>
#include <string>
#include <vector>

#include "gtest_ctx/error.h"
#include "gtest_ctx/scenario.h"
#include "gtest_ctx/turn.h"

namespace gtest_ctx {

struct Result {
  std::string scenario = {};
  std::string arm = {};
  Location where = {};
  Budget budget = {};   // The suite's, with the scenario's own limits on top.
  int min_correct = 1;  // Repeats that must be right.
  // One per repeat and question, ordered that way. Confirming turns are not among them.
  std::vector<Turn> turns = {};
};

// A repeat is right when each of its turns that counts for accuracy is. One with an undecided turn
// is scored only if another was wrong.
struct Tally {
  int correct = 0;
  int scored = 0;

  Tally& operator+=(const Tally& other) {
    correct += other.correct;
    scored += other.scored;
    return *this;
  }
  friend bool operator==(const Tally&, const Tally&) = default;
};
Tally TallyRepeats(const Result& result);
// The repeats that are not scored for that reason.
int CountUndecidedRepeats(const Result& result);

// Prints the case and where it is declared: matchers explain the rest.
void PrintTo(const Result& result, std::ostream* out);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_RESULT_H_
