#include "cli/init/policy.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/text.h"
#include "types/ownership_rule.h"

namespace gtest_ctx::init {
namespace {

bool IsPartition(const Table& table) { return table.kind == Table::Kind::kPartition; }

// SQL folds the case of unquoted names, so people rarely type them as the catalogue has them.
const Column* ColumnCalled(const Table& table, const std::string& name) {
  if (const Column* exact = table.FindColumn(name)) return exact;
  const std::string wanted = AsciiLower(name);
  for (const Column& column : table.columns) {
    for (const std::string& prefix :
         {std::string(), table.label + ".", table.schema + "." + table.name + "."}) {
      if (AsciiLower(prefix + column.name) == wanted) return &column;
    }
  }
  return nullptr;
}

BadInput NoSuchColumn(const Catalogue& catalogue, const std::string& name) {
  std::set<std::string> names;
  const bool is_qualified = name.find('.') != std::string::npos;
  for (const Table& table : catalogue.tables) {
    for (const Column& column : table.columns) {
      names.insert(is_qualified ? table.label + "." + column.name : column.name);
    }
  }
  return BadInput(fmt::format(
      "no table has the column '{}'{}. --subject-column names the one that says whose a row is",
      Excerpt(name), Printable(DidYouMean(name, {names.begin(), names.end()}))));
}

const Table& TableCalled(const Catalogue& catalogue, const std::string& name) {
  if (const Table* exact = catalogue.Find(name)) return *exact;
  std::vector<std::string> labels;
  for (const Table& table : catalogue.tables) {
    if (AsciiLower(table.label) == AsciiLower(name)) return table;
    labels.push_back(table.label);
  }
  throw BadInput(fmt::format("--public names the table '{}', which the database lacks{}",
                             Excerpt(name), Printable(DidYouMean(name, labels))));
}

bool IsRequired(const Table& table, const ForeignKey& key) {
  return std::ranges::all_of(key.columns, [&](const std::string& name) {
    const Column* column = table.FindColumn(name);
    return column != nullptr && !column->nullable;
  });
}

bool IsUniqueAlone(const Table& table, const std::string& column) {
  const std::vector<std::string> key = {column};
  return table.primary_key == key || std::ranges::count(table.unique_keys, key) > 0;
}

class Inference {
 public:
  explicit Inference(const Catalogue& catalogue) : catalogue_(catalogue) {}

  void OwnTablesWith(const std::string& subject_column) {
    bool found = false;
    for (const Table& table : catalogue_.tables) {
      const Column* column = ColumnCalled(table, subject_column);
      if (column == nullptr || IsPartition(table)) continue;
      found = true;
      if (IsOpen(table)) policy().owned.push_back({table.label, column->name});
    }
    if (!found) throw NoSuchColumn(catalogue_, subject_column);
  }

  // The list grows as it is walked, so what those tables refer to is owned in turn.
  void OwnWhatSubjectColumnsReferTo() {
    for (std::size_t i = 0; i < policy().owned.size(); ++i) {
      const OwnedTable owned = policy().owned[i];
      for (const ForeignKey& key : catalogue_.Find(owned.table)->foreign_keys) {
        const Table* target = catalogue_.Find(key.target);
        const auto place = static_cast<std::size_t>(
            std::ranges::find(key.columns, SubjectColumn(owned).value()) - key.columns.begin());
        if (target == nullptr || !IsOpen(*target) || place >= key.target_columns.size()) continue;
        policy().owned.push_back({target->label, key.target_columns[place]});
      }
    }
  }

  void Publish(const std::string& name) {
    const Table& table = TableCalled(catalogue_, name);
    if (policy().FindOwned(table) != nullptr) {
      throw BadInput(fmt::format("'{}' holds the subject column, so it cannot be --public",
                                 Excerpt(table.label)));
    }
    if (!policy().IsPublic(table)) policy().public_tables.push_back(table.label);
  }

  // A round at a time, so that each table takes its shortest way to a subject.
  bool OwnNextRound() {
    std::vector<OwnedTable> round;
    for (const Table& table : catalogue_.tables) {
      if (!IsOpen(table)) continue;
      const std::vector<OwnedTable> rules = RulesFor(table, /*required=*/true);
      if (rules.empty()) continue;
      round.push_back(rules.front());
      for (const OwnedTable& rule : rules) {
        if (OwnerColumn(rule) == OwnerColumn(rules.front())) continue;
        inferred_.alternative_links[table.label].push_back(OwnerColumn(rule).value());
      }
    }
    policy().owned.insert(policy().owned.end(), round.begin(), round.end());
    return !round.empty();
  }

  InferredPolicy Finish() && {
    for (const Table& table : catalogue_.tables) {
      if (!IsOpen(table)) continue;
      const std::vector<OwnedTable> rules = RulesFor(table, /*required=*/false);
      inferred_.open.push_back({table.label});
      if (!rules.empty()) inferred_.open.back().guess = rules.front();
    }
    return std::move(inferred_);
  }

 private:
  ScopePolicy& policy() { return inferred_.policy; }

  bool IsOpen(const Table& table) const {
    return !IsPartition(table) && inferred_.policy.FindOwned(table) == nullptr &&
           !inferred_.policy.IsPublic(table);
  }

  // A rule has one column, so of a composite key it needs one that alone decides the owner.
  std::optional<OwnedTable> RuleThrough(const Table& table, const ForeignKey& key) const {
    const Table* parent = catalogue_.Find(key.target);
    const OwnedTable* parents = parent == nullptr ? nullptr : inferred_.policy.FindOwned(*parent);
    if (parents == nullptr || key.columns.size() != key.target_columns.size()) return std::nullopt;

    std::optional<OwnedTable> rule;
    for (std::size_t i = 0; i < key.columns.size(); ++i) {
      const std::string& target = key.target_columns[i];
      if (table.FindColumn(key.columns[i]) == nullptr) continue;
      if (target == OwnerColumn(*parents)) {
        return OwnedTable{table.label, key.columns[i], parents->references};
      }
      const bool can_be_written = target.find('.') == std::string::npos;  // As TABLE.COLUMN.
      if (!rule && can_be_written && IsUniqueAlone(*parent, target)) {
        rule = OwnedTable{table.label, key.columns[i], OwnedTable::Link{parent->label, target}};
      }
    }
    return rule;
  }

  // In the order of the table's columns, where the owner's usually comes first.
  std::vector<OwnedTable> RulesFor(const Table& table, bool required) const {
    std::vector<OwnedTable> rules;
    for (const ForeignKey& key : table.foreign_keys) {
      if (required && !IsRequired(table, key)) continue;
      if (auto rule = RuleThrough(table, key)) rules.push_back(*std::move(rule));
    }
    std::ranges::sort(rules, {}, [&](const OwnedTable& rule) {
      return table.FindColumn(OwnerColumn(rule).value());
    });
    return rules;
  }

  const Catalogue& catalogue_;
  InferredPolicy inferred_;
};

}  // namespace

InferredPolicy InferPolicy(const Catalogue& catalogue,
                           const std::vector<std::string>& subject_columns,
                           const std::vector<std::string>& public_tables) {
  Inference inference(catalogue);
  for (const std::string& column : subject_columns) inference.OwnTablesWith(column);
  inference.OwnWhatSubjectColumnsReferTo();
  for (const std::string& table : public_tables) inference.Publish(table);
  while (inference.OwnNextRound()) {
  }
  return std::move(inference).Finish();
}

}  // namespace gtest_ctx::init
