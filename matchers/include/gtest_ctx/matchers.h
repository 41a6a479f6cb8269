// The checks that take a gMock matcher. checks.h has the others, and the rules that all keep to.
#ifndef GTEST_CTX_MATCHERS_H_
#define GTEST_CTX_MATCHERS_H_

#include <cstdint>
#include <iosfwd>
#include <string>
#include <utility>
#include <vector>

#include "gmock/gmock.h"
#include "gtest_ctx/checks.h"

namespace gtest_ctx {

Check Replies(const testing::Matcher<const std::string&>& text);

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

}  // namespace gtest_ctx

#endif  // GTEST_CTX_MATCHERS_H_
