// A few questions that the data can answer, each with its truth and the calls that answer it.
#ifndef GTEST_CTX_CLI_INIT_STARTERS_H_
#define GTEST_CTX_CLI_INIT_STARTERS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "cli/init/tool_budget.h"
#include "gtest_ctx/database.h"
#include "gtest_ctx/entity_model.h"
#include "gtest_ctx/scope_policy.h"

namespace gtest_ctx::init {

struct Starter {
  std::string id;
  std::string ask;
  // The rest is empty for a question to decline.
  std::string table = {};
  std::string truth = {};
  std::string tool = {};       // Of the governed arm.
  std::string arguments = {};  // As YAML.
};

// A table to ask about.
struct Topic {
  const Table* table;
  std::string from;       // "FROM ... AS t WHERE ...", which gives the caller's rows.
  std::int64_t rows = 0;  // How many those are, up to a limit.
};

// The owned tables, or without a scope all that are modelled; the best to ask about first.
// Throws BadInput when the subject is not a value that one of their columns can hold.
std::vector<Topic> FindTopics(const Database& database, const ScopePolicy* scope,
                              const EntityModel& model);

// `other_subject` is empty when the data has none.
//
// REQUIRES: there is a topic, and `tools` covers each.
std::vector<Starter> ChooseStarters(const Database& database, const ScopePolicy* scope,
                                    const std::vector<Topic>& topics, const GovernedTools& tools,
                                    const std::string& other_subject);

}  // namespace gtest_ctx::init

#endif  // GTEST_CTX_CLI_INIT_STARTERS_H_
