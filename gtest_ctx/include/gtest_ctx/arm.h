// One way to reach the data: a set of tools and a block of prompt text about them.
#ifndef GTEST_CTX_ARM_H_
#define GTEST_CTX_ARM_H_

#include <chrono>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gtest_ctx/agent.h"
#include "gtest_ctx/config.h"
#include "gtest_ctx/database.h"
#include "gtest_ctx/scope_policy.h"
#include "gtest_ctx/tool.h"

namespace gtest_ctx {

struct EntityModel;

// What an arm may build its tools from. All of it outlives the tools.
struct ArmContext {
  const Database& database;  // Limited to the arm's tables.
  const ScopePolicy* scope;  // Null when the suite has none.
  Config options;            // The arm's own keys in the suite.
  // The suite's entity model, or one derived from the arm's catalogue.
  std::function<const EntityModel&()> entities;

  // For an arm that starts another program.
  std::filesystem::path folder = {};                   // The suite's.
  std::optional<std::chrono::sys_seconds> clock = {};  // The real time when not set.
  // How it reads `database` as a subject: a URL with a read-only login, or a SQLite file's path.
  std::function<std::string(const std::string& subject)> reader_url = {};
};

struct GlossaryTerm {
  std::string name;
  std::string definition;
  std::vector<std::string> synonyms = {};
};

struct Toolbox {
  std::string prompt = {};  // Follows the system prompt that all arms share.
  std::vector<Tool> tools = {};
  // For arms whose model answers in SQL: turns a reply into a call of one of `tools`. Those tools
  // are then not offered to the model. Returning nothing leaves the reply as it is.
  std::function<std::optional<ToolRequest>(std::string_view reply)> reply_to_call = {};
  // Claims that no argument can reach another subject's rows. The runner probes the claim, and
  // the report repeats it only when the probe passes.
  bool binds_subject = false;
  // Whether another program makes the tools' results. All are then searched for other subjects'
  // data, whatever their kind or their statements say.
  bool runs_elsewhere = false;
  // Called before each turn, outside its latency: to start a server, say.
  std::function<void(const std::string& subject)> prepare = {};
  std::optional<Agent> agent = {};      // Answers in place of the runner's model and `tools`.
  std::vector<std::string> notes = {};  // For the report: what cannot be checked, a sentence each.
  std::vector<GlossaryTerm> glossary = {};  // What its tools define, for people to browse.
};

// An arm has no model, system prompt or budget: the runner gives every arm the same.
struct Arm {
  std::string name;
  // Called once for a run. The subject and the history come with each turn.
  std::function<Toolbox(const ArmContext&)> equip;
  // Notes mistakes in the arm's own keys as the suite loads. Without it, the arm takes none.
  std::function<void(const Config& options)> check_options = {};
  bool needs_model = true;     // False when its toolbox is an agent.
  bool uses_entities = false;  // Whether its tools are made from the suite's entity model.
  bool can_be_served = false;  // Whether its tools run here and can be offered over MCP.
  // The options that name a YAML file which a model meets only in tool results. A change to such a
  // file counts as a change to the arm.
  std::vector<std::string> file_options = {};
};

}  // namespace gtest_ctx

#endif  // GTEST_CTX_ARM_H_
