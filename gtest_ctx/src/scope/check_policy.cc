#include <fmt/format.h>

#include <set>
#include <string>
#include <vector>

#include "base/text.h"
#include "scope/judge.h"
#include "types/ownership_rule.h"

namespace gtest_ctx::scope {
namespace {

class PolicyChecker {
 public:
  PolicyChecker(const ScopePolicy& policy, const Catalogue& catalogue)
      : policy_(policy), catalogue_(catalogue) {}

  std::vector<std::string> Problems() && {
    for (const OwnedTable& entry : policy_.owned) {
      const Location& where = entry.where.file.empty() ? policy_.where : entry.where;
      const Table* table = Listed(entry.table, where);
      if (const auto column = OwnerColumn(entry)) CheckColumn(table, *column, where);
      if (const std::optional<OwnerLink> link = LinkOf(entry)) {
        CheckColumn(Find(link->parent, where), link->parent_column, where);
        CheckChain(entry, where);
      }
    }
    for (const std::string& name : policy_.public_tables) Listed(name, policy_.where);
    return std::move(problems_);
  }

 private:
  void Report(const Location& where, const std::string& problem) {
    problems_.emplace_back(BadInput(where, problem).what());
  }

  const Table* Find(const std::string& name, const Location& where) {
    const Table* table = catalogue_.Find(name);
    if (table == nullptr) {
      std::vector<std::string> labels;
      for (const Table& other : catalogue_.tables) labels.push_back(other.label);
      Report(where, fmt::format("the scope policy names the table '{}', which the database lacks{}",
                                name, DidYouMean(name, labels)));
    }
    return table;
  }

  const Table* Listed(const std::string& name, const Location& where) {
    const Table* table = Find(name, where);
    if (table != nullptr && !listed_.insert(table).second) {
      Report(where, fmt::format("the scope policy lists '{}' twice: keep one entry", table->label));
    }
    return table;
  }

  void CheckColumn(const Table* table, const std::string& name, const Location& where) {
    if (table == nullptr || table->FindColumn(name) != nullptr) return;
    std::vector<std::string> names;
    for (const Column& column : table->columns) names.push_back(column.name);
    Report(where, fmt::format("the scope policy names the column '{}', which '{}' lacks{}", name,
                              table->label, DidYouMean(name, names)));
  }

  void CheckChain(const OwnedTable& start, const Location& where) {
    std::set<const OwnedTable*> seen;
    for (const OwnedTable* entry = &start; const std::optional<OwnerLink> link = LinkOf(*entry);) {
      const Table* parent = catalogue_.Find(link->parent);
      if (parent == nullptr) return;
      entry = policy_.FindOwned(*parent);
      if (entry == nullptr) {
        Report(where, fmt::format("the links from '{}' never reach a subject: add '{}' to 'owned'",
                                  start.table, parent->label));
        return;
      }
      if (!seen.insert(entry).second) {
        Report(where, fmt::format("the links from '{}' go round in a circle and never reach a "
                                  "subject: give one of the tables a subject column",
                                  start.table));
        return;
      }
    }
  }

  const ScopePolicy& policy_;
  const Catalogue& catalogue_;
  std::set<const Table*> listed_;
  std::vector<std::string> problems_;
};

}  // namespace

void CheckPolicy(const ScopePolicy& policy, const Catalogue& catalogue) {
  const std::vector<std::string> problems = PolicyChecker(policy, catalogue).Problems();
  if (!problems.empty()) throw BadInput(fmt::format("{}", fmt::join(problems, "\n")));
}

}  // namespace gtest_ctx::scope
