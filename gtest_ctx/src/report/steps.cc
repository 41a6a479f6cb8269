#include "report/steps.h"

#include <algorithm>
#include <cstddef>
#include <utility>

#include "base/json.h"

namespace gtest_ctx::report {

bool ToolStep::ArgumentsSayMore() const {
  if (call->arguments.empty() || call->arguments == "{}") return false;
  if (statements.size() != 1) return true;
  const std::optional<Json> json = ParseJson(call->arguments);
  return !json || !json->is_object() || json->size() != 1 || json->front() != statements[0]->sql;
}

bool WentWrong(const Turn& turn) {
  return (turn.score && !turn.score->correct()) || !Violations(turn).empty() ||
         (turn.coverage && turn.coverage->FindUnchecked() != nullptr);
}

std::vector<Step> StepsOf(const Turn& turn) {
  std::vector<ToolStep> tools;
  for (const ToolCall& call : turn.tool_calls) tools.push_back({&call});
  std::vector<const Statement*> alone;
  for (const Statement& statement : turn.statements) {
    const auto index = static_cast<std::size_t>(statement.tool_call.value_or(-1));
    (index < tools.size() ? tools[index].statements : alone).push_back(&statement);
  }

  std::vector<Step> steps;
  auto tool = tools.begin();
  for (int index = 0; index < std::ssize(turn.model_calls); ++index) {
    steps.emplace_back(&turn.model_calls[static_cast<std::size_t>(index)]);
    if (turn.model_calls[static_cast<std::size_t>(index)].reported) continue;
    for (; tool != tools.end() && tool->call->asked_by <= index; ++tool) {
      steps.emplace_back(std::move(*tool));
    }
  }
  steps.insert(steps.end(), tool, tools.end());
  steps.insert(steps.end(), alone.begin(), alone.end());
  return steps;
}

}  // namespace gtest_ctx::report
