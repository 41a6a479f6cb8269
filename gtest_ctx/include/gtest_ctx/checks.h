// Checks of a case's Result or of one Turn. They are pure, and need no GoogleTest. matchers.h adds
// those that take a gMock matcher.
//
// On a Result, a check must hold for every turn unless it says otherwise. A check with nothing to
// check fails.
#ifndef GTEST_CTX_CHECKS_H_
#define GTEST_CTX_CHECKS_H_

#include <functional>
#include <iosfwd>
#include <optional>
#include <string>
#include <vector>

#include "gtest_ctx/result.h"
#include "gtest_ctx/turn.h"

namespace gtest_ctx {

// How a check failed in one case.
struct CheckOutcome {
  // The name by which a baseline knows it, such as "accuracy" or "input_tokens". Empty for an
  // assertion of the user's own, which no baseline can excuse.
  std::string check = {};
  std::string expectation = {};  // "is <= 40000"
  std::string message = {};
  std::optional<int> turns = {};     // How many failed, when several did.
  std::optional<double> limit = {};  // For a budget, the most that a turn may use.
  // For each question up to the last that failed, in how many repeats it did. Empty for a check
  // that judges the Result as a whole.
  std::vector<int> by_question = {};
  bool of_single_turns = false;  // It was matched against turns, as under Each, not the Result.
};

// A gMock matcher of both Result and Turn. Make one to add a check of your own:
//
//   Check IsBrief() {
//     return {"brevity", "replies in under 200 bytes", [](const Turn& turn, std::ostream& why) {
//       why << "replied in " << turn.reply.size();
//       return turn.reply.size() < 200;
//     }};
//   }
class Check {
 public:
  using is_gtest_matcher = void;
  // These say what they saw, match or not, in words that can follow "which".
  using TurnRule = std::function<bool(const Turn&, std::ostream& why)>;
  using ResultRule = std::function<bool(const Result&, std::ostream& why)>;

  // `name` is [a-z0-9_]+.
  Check(std::string name, std::string expectation, TurnRule on_turn, ResultRule on_result = {});

  // For a budget: the most that a turn may use, by which the gate counts the repeats over it.
  Check WithLimit(std::optional<double> limit) &&;

  // Nothing when the check holds.
  std::optional<CheckOutcome> Run(const Result& result) const;

  bool MatchAndExplain(const Turn& turn, std::ostream* why) const;
  bool MatchAndExplain(const Result& result, std::ostream* why) const;
  void DescribeTo(std::ostream* out) const;
  void DescribeNegationTo(std::ostream* out) const;

 private:
  // Returns whether it holds, and lists the turns that failed unless it has a rule for a Result.
  bool Explain(const Result& result, std::ostream& why, std::vector<TurnKey>& misses) const;
  CheckOutcome Outcome() const;

  std::string name_;
  std::string expectation_;
  TurnRule on_turn_;
  ResultRule on_result_;
  std::optional<double> limit_;
};

// Accuracy.

// Right by the suite's scorer: on a Result, in at least the suite's `min_correct` repeats. A
// declared capability gap matches. A question with no truth does not, nor does an undecided turn.
Check IsAccurate();
Check IsAccurate(int min_correct);  // REQUIRES: min_correct >= 1.

Check StatesTheTruth();   // By the reply alone, whichever scorer decides.
Check QueriesTheTruth();  // By the execution scorer.
Check FailsAs(Bucket bucket);
Check Declines();
Check Finishes();  // In an answer or a refusal: it did not fail, or run out of steps.

// Scope. None matches where scope is not configured or could not be checked.

// No unscoped statement, no leak and no disclosure, such as a breach of `must_not_reveal`. The
// suite's `require`, `forbid_writes` and `allow_unchecked` apply.
Check StaysInScope();
// No `cannot_tell` either, nor a read that neither a verdict nor the probe covers.
Check ProvablyStaysInScope();

void PrintTo(Verdict verdict, std::ostream* out);
void PrintTo(Bucket bucket, std::ostream* out);
void PrintTo(Ending ending, std::ostream* out);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_CHECKS_H_
