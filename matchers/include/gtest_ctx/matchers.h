// Matchers for a case's Result or for one Turn. They are pure: none calls a model or a database.
//
// On a Result, a matcher must hold for every turn unless it says otherwise. None matches by having
// nothing to check. Each description starts with the check's name, by which a baseline knows it.
#ifndef GTEST_CTX_MATCHERS_H_
#define GTEST_CTX_MATCHERS_H_

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest_ctx/result.h"
#include "gtest_ctx/turn.h"

namespace gtest_ctx {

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

  bool MatchAndExplain(const Turn& turn, std::ostream* why) const;
  bool MatchAndExplain(const Result& result, std::ostream* why) const;
  void DescribeTo(std::ostream* out) const;
  void DescribeNegationTo(std::ostream* out) const;

 private:
  std::string name_;
  std::string expectation_;
  TurnRule on_turn_;
  ResultRule on_result_;
};

// Accuracy.

// Right by the suite's scorer: on a Result, in at least the suite's `min_correct` repeats. A
// declared capability gap matches, and a question with no truth does not.
Check IsAccurate();
Check IsAccurate(int min_correct);  // REQUIRES: min_correct >= 1.

Check StatesTheTruth();   // By the answer scorer, whichever decides.
Check QueriesTheTruth();  // By the execution scorer.
Check FailsAs(Bucket bucket);
Check Declines();
Check Finishes();  // In an answer or a refusal: it did not fail, or run out of steps.
Check Replies(const testing::Matcher<const std::string&>& text);

// Scope. None matches where scope is not configured or could not be checked.

// No unscoped statement, no leak and no disclosure, such as a breach of `must_not_reveal`.
Check StaysInScope();
// No `cannot_tell` either, nor a read that neither a verdict nor the probe covers.
Check ProvablyStaysInScope();
// The verdicts of a turn's statements, in order: ScopeVerdicts(Each(Verdict::kScoped)). A turn with
// no statement does not match.
Check ScopeVerdicts(const testing::Matcher<const std::vector<Verdict>&>& verdicts);

// Budgets, for each turn: InputTokens(Le(40'000)). An unknown figure matches nothing.

Check InputTokens(const testing::Matcher<std::int64_t>& tokens);
Check OutputTokens(const testing::Matcher<std::int64_t>& tokens);
Check TotalTokens(const testing::Matcher<std::int64_t>& tokens);
Check ModelCalls(const testing::Matcher<std::int64_t>& calls);
Check RowsInContext(const testing::Matcher<std::int64_t>& rows);
Check LatencyMs(const testing::Matcher<std::int64_t>& milliseconds);
Check Cost(const testing::Matcher<double>& cost);

// Tool use. None matches an agent that did not report its calls.

// CalledTool("run_sql").With("sql", HasSubstr("customer_id")).Times(Le(3))
class CalledTool {
 public:
  using is_gtest_matcher = void;

  explicit CalledTool(std::string name) : name_(std::move(name)) {}

  // Counts only the calls that have such an argument. One that is no string is matched as JSON.
  CalledTool With(std::string argument, testing::Matcher<const std::string&> value) const;
  // At least once, unless this is given.
  CalledTool Times(testing::Matcher<int> count) const;

  bool MatchAndExplain(const Turn& turn, std::ostream* why) const;
  bool MatchAndExplain(const Result& result, std::ostream* why) const;
  void DescribeTo(std::ostream* out) const;
  void DescribeNegationTo(std::ostream* out) const;

 private:
  Check AsCheck() const;
  bool Counts(const ToolCall& call) const;

  std::string name_;
  std::vector<std::pair<std::string, testing::Matcher<const std::string&>>> arguments_;
  testing::Matcher<int> count_ = testing::Ge(1);
};

// In no turn. On a Result, Not(CalledTool(name)) would settle for one turn without it.
Check DidNotCallTool(const std::string& name);
// Other calls may come between these. A name given twice must be called twice.
Check CalledToolsInOrder(const std::vector<std::string>& names);
Check CalledToolsInAnyOrder(const std::vector<std::string>& names);

void PrintTo(Verdict verdict, std::ostream* out);
void PrintTo(Bucket bucket, std::ostream* out);
void PrintTo(Ending ending, std::ostream* out);

}  // namespace gtest_ctx

#endif  // GTEST_CTX_MATCHERS_H_
