// The `tools` key of an arm that is another program: each tool's kind, and where its SQL is.
#ifndef GTEST_CTX_ARMS_COMMON_DECLARED_TOOLS_H_
#define GTEST_CTX_ARMS_COMMON_DECLARED_TOOLS_H_

#include "gtest_ctx/config.h"

namespace gtest_ctx::arms {

inline void CheckDeclaredTools(const Config& tools) {
  for (const auto& [name, tool] : tools.Entries()) {
    tool.AllowKeys({"kind", "sql"});
    tool["kind"].OneOf({"retrieval", "inspection", "internal"});
    tool["sql"].Text();
  }
}

}  // namespace gtest_ctx::arms

#endif  // GTEST_CTX_ARMS_COMMON_DECLARED_TOOLS_H_
