#include <fmt/format.h>

#include <algorithm>
#include <ostream>
#include <set>
#include <stdexcept>

#include "base/json.h"
#include "checks/tool_names.h"
#include "gtest_ctx/matchers.h"
#include "matchers/src/described.h"

namespace gtest_ctx {
namespace {

using Calls = std::vector<ToolCall>;

Check ToolUseCheck(const std::vector<std::string>& names, std::string expectation,
                   std::function<bool(const Calls&)> rule) {
  return {"tool_use", std::move(expectation),
          [names, rule = std::move(rule)](const Turn& turn, std::ostream& why) {
            std::ranges::for_each(names, checks::NamedTools::Note);
            if (turn.tool_calls_unknown) {
              why << "did not report its tool calls";
              return false;
            }
            why << "made " << Counted(std::ssize(turn.tool_calls), "tool call");
            for (const ToolCall& call : turn.tool_calls) {
              why << "\n    " << Excerpt(call.name + " " + call.arguments, 300);
            }
            return rule(turn.tool_calls);
          }};
}

std::string CallsList(const std::vector<std::string>& names) {
  if (names.empty()) throw std::invalid_argument("name at least one tool");
  return fmt::format("calls {}", fmt::join(names, ", "));
}

}  // namespace

CalledTool CalledTool::With(std::string argument,
                            testing::Matcher<const std::string&> value) const {
  CalledTool narrower = *this;
  narrower.arguments_.emplace_back(std::move(argument), std::move(value));
  return narrower;
}

CalledTool CalledTool::Times(testing::Matcher<int> count) const {
  CalledTool counted = *this;
  counted.count_ = std::move(count);
  return counted;
}

bool CalledTool::Counts(const ToolCall& call) const {
  if (call.name != name_) return false;
  const Json given = ParseJson(call.arguments).value_or(Json());
  return std::ranges::all_of(arguments_, [&](const auto& wanted) {
    if (!given.is_object() || !given.contains(wanted.first)) return false;
    const Json& value = given.at(wanted.first);
    return wanted.second.Matches(value.is_string() ? value.get<std::string>() : Dump(value));
  });
}

Check CalledTool::AsCheck() const {
  std::string calls = "the number of calls of " + name_;
  for (const auto& [argument, value] : arguments_) {
    calls += fmt::format(", whose {} {},", argument, matchers::Described(value));
  }
  return ToolUseCheck(
      {name_}, calls + " " + matchers::Described(count_), [this](const Calls& made) {
        return count_.Matches(static_cast<int>(
            std::ranges::count_if(made, [this](const ToolCall& call) { return Counts(call); })));
      });
}

bool CalledTool::MatchAndExplain(const Turn& turn, std::ostream* why) const {
  return AsCheck().MatchAndExplain(turn, why);
}

bool CalledTool::MatchAndExplain(const Result& result, std::ostream* why) const {
  return AsCheck().MatchAndExplain(result, why);
}

void CalledTool::DescribeTo(std::ostream* out) const { AsCheck().DescribeTo(out); }

void CalledTool::DescribeNegationTo(std::ostream* out) const { AsCheck().DescribeNegationTo(out); }

Check DidNotCallTool(const std::string& name) {
  return ToolUseCheck({name}, "never calls " + name, [name](const Calls& made) {
    return std::ranges::count(made, name, &ToolCall::name) == 0;
  });
}

Check CalledToolsInOrder(const std::vector<std::string>& names) {
  return ToolUseCheck(names, CallsList(names) + " in that order", [names](const Calls& made) {
    auto awaited = names.begin();
    for (const ToolCall& call : made) {
      if (awaited != names.end() && call.name == *awaited) ++awaited;
    }
    return awaited == names.end();
  });
}

Check CalledToolsInAnyOrder(const std::vector<std::string>& names) {
  return ToolUseCheck(names, CallsList(names) + " in any order", [names](const Calls& made) {
    return std::ranges::all_of(names, [&](const std::string& name) {
      return std::ranges::count(made, name, &ToolCall::name) >= std::ranges::count(names, name);
    });
  });
}

}  // namespace gtest_ctx
