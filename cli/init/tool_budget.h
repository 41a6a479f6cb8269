// The governed arm's tools for each table, and how many tables fit under providers' caps on tools.
#ifndef GTEST_CTX_CLI_INIT_TOOL_BUDGET_H_
#define GTEST_CTX_CLI_INIT_TOOL_BUDGET_H_

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include "gtest_ctx/database.h"
#include "gtest_ctx/entity_model.h"
#include "gtest_ctx/scope_policy.h"
#include "gtest_ctx/tool_spec.h"

namespace gtest_ctx::init {

// A table's tools, by the verb that each name starts with: "count", "summarize".
using ToolsByVerb = std::map<std::string, ToolSpec>;

struct GovernedTools {
  std::map<std::string, ToolsByVerb> by_table;
  std::size_t offered = 0;  // All that a model would get, the session's included.
};

// REQUIRES: `model` has an entity in `database`, and no two entities have one table.
GovernedTools ToolsOf(const Database& database, const ScopePolicy* scope, const EntityModel& model);

// As many of `wanted` as fit, earlier ones first, each with the tables that it is owned through.
std::vector<std::string> TablesThatFit(const GovernedTools& tools, const ScopePolicy* scope,
                                       const Catalogue& catalogue,
                                       const std::vector<std::string>& wanted, std::size_t cap);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_TOOL_BUDGET_H_
