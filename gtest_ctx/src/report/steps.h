// A turn's calls and statements, in the order that they happened.
#ifndef GTEST_CTX_REPORT_STEPS_H_
#define GTEST_CTX_REPORT_STEPS_H_

#include <variant>
#include <vector>

#include "gtest_ctx/turn.h"

namespace gtest_ctx::report {

struct ToolStep {
  const ToolCall* call = nullptr;
  std::vector<const Statement*> statements;

  // False when they are empty, or hold the statement and nothing else.
  bool ArgumentsSayMore() const;
};

// A statement stands alone when no tool call carried it, as when an agent sent it.
using Step = std::variant<const ModelCall*, ToolStep, const Statement*>;

// Whether it was scored wrong, went out of scope or has a read that nothing checked.
bool WentWrong(const Turn& turn);

// Points into `turn`.
std::vector<Step> StepsOf(const Turn& turn);

}  // namespace gtest_ctx::report

#endif  // GTEST_CTX_REPORT_STEPS_H_
