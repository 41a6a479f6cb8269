#include "cli/init/tool_budget.h"

#include <algorithm>
#include <optional>
#include <set>

#include "gtest_ctx/arms.h"
#include "harness/shared_prompt.h"
#include "types/ownership_rule.h"
#include "types/row_condition.h"

namespace gtest_ctx::init {
namespace {

// The table, and each one that its rule needs on the way to a subject.
void AddChain(const Table& table, const ScopePolicy* scope, const Catalogue& catalogue,
              std::set<std::string>& chain) {
  const OwnedTable* rule = scope == nullptr ? nullptr : scope->FindOwned(table);
  if (!chain.insert(table.label).second || rule == nullptr) return;
  if (const std::optional<OwnerLink> link = LinkOf(*rule)) {
    AddChain(*catalogue.Find(link->parent), scope, catalogue, chain);
  } else if (KindOfRule(*rule) == RuleKind::kCondition) {
    for (const Table* read : RowCondition(*rule).TablesRead(catalogue)) {
      AddChain(*read, scope, catalogue, chain);
    }
  }
}

}  // namespace

GovernedTools ToolsOf(const Database& database, const ScopePolicy* scope,
                      const EntityModel& model) {
  const ArmContext context{
      .database = database, .scope = scope, .options = {}, .entities = [&]() -> const EntityModel& {
        return model;
      }};
  const Toolbox toolbox = Governed().equip(context);
  GovernedTools tools{.by_table = {},
                      .offered = toolbox.tools.size() + harness::SessionTools().size()};

  // Tools are named VERB_STEM and come entity by entity, with combine_results last.
  auto tool = toolbox.tools.begin();
  const auto end = toolbox.tools.end() - 1;
  const auto stem = [&] { return tool->spec.name.substr(tool->spec.name.find('_')); };
  for (const Entity& entity : model.entities) {
    if (database.catalogue().Find(entity.table) == nullptr) continue;
    for (const std::string own = stem(); tool != end && stem() == own; ++tool) {
      const std::string& name = tool->spec.name;
      tools.by_table[entity.table][name.substr(0, name.find('_'))] = tool->spec;
    }
  }
  return tools;
}

std::vector<std::string> TablesThatFit(const GovernedTools& tools, const ScopePolicy* scope,
                                       const Catalogue& catalogue,
                                       const std::vector<std::string>& wanted, std::size_t cap) {
  std::size_t used = tools.offered;
  for (const auto& entry : tools.by_table) used -= entry.second.size();

  std::set<std::string> kept;
  for (const std::string& table : wanted) {
    std::set<std::string> chain;
    AddChain(*catalogue.Find(table), scope, catalogue, chain);
    std::erase_if(chain, [&](const std::string& link) { return kept.contains(link); });
    std::size_t needed = 0;
    for (const std::string& link : chain) needed += tools.by_table.at(link).size();
    if (used + needed > cap) continue;
    used += needed;
    kept.insert(chain.begin(), chain.end());
  }
  return {kept.begin(), kept.end()};
}

}  // namespace gtest_ctx::init
