#include "types/ownership_rule.h"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "base/text.h"
#include "gtest_ctx/database.h"
#include "sql/tokens.h"
#include "types/row_condition.h"
#include "types/sql_name.h"

namespace gtest_ctx {
namespace {

// In such a SQLite column, 1 and '1' differ.
bool HasNoAffinity(const Column& column) {
  const std::string type = AsciiLower(column.type);
  return type.empty() || type == "blob" || type == "any";
}

const Table& LinkedParent(const ScopePolicy& policy, const Catalogue& catalogue,
                          const OwnedTable& rule) {
  const Table* parent = catalogue.Find(rule.references->table);
  if (parent != nullptr && policy.FindOwned(*parent) != nullptr) return *parent;
  throw BadInput(rule.where, fmt::format("'{}' is owned through '{}': add that to the arm's tables",
                                         rule.table, rule.references->table));
}

}  // namespace

RuleKind KindOfRule(const OwnedTable& rule) {
  if (!rule.condition.empty()) return RuleKind::kCondition;
  return rule.references ? RuleKind::kLink : RuleKind::kSubjectColumn;
}

std::optional<std::string> SubjectColumn(const OwnedTable& rule) {
  if (KindOfRule(rule) != RuleKind::kSubjectColumn) return std::nullopt;
  return rule.column;
}

bool NamesSubject(const OwnedTable& rule, const std::string& column) {
  if (KindOfRule(rule) != RuleKind::kCondition) return SubjectColumn(rule) == column;
  return MayDecideOwner(rule, column) &&
         RowCondition(rule).ColumnsOfSubject() == std::set{AsciiLower(column)};
}

std::optional<OwnerLink> LinkOf(const OwnedTable& rule) {
  if (KindOfRule(rule) != RuleKind::kLink) return std::nullopt;
  return OwnerLink{rule.column, rule.references->table, rule.references->column};
}

std::optional<std::string> OwnerColumn(const OwnedTable& rule) {
  const std::optional<OwnerLink> link = LinkOf(rule);
  return link ? link->column : SubjectColumn(rule);
}

bool MayDecideOwner(const OwnedTable& rule, const std::string& column) {
  if (KindOfRule(rule) != RuleKind::kCondition) return OwnerColumn(rule) == column;
  const std::string text = ReplaceAll(rule.condition, "{subject}", "$1");
  const std::vector<sql::Token> tokens = sql::Scan(text).value_or(std::vector<sql::Token>());
  return std::ranges::any_of(tokens, [&](const sql::Token& token) {
    return AsciiLower(token.text) == AsciiLower(column) || token.text == QuoteIdentifier(column);
  });
}

bool MayBeHidden(const ScopePolicy& policy, const Table& table, const std::string& column) {
  if (table.kind == Table::Kind::kTable || table.kind == Table::Kind::kForeign) {
    return policy.IsHidden(table, column);
  }
  return std::ranges::count(policy.hidden, column, &TableColumn::column) > 0;
}

std::vector<const OwnedTable*> RuleChain(const ScopePolicy& policy, const Catalogue& catalogue,
                                         const Table& table) {
  std::vector<const OwnedTable*> chain;
  for (const Table* next = &table; next != nullptr && policy.FindOwned(*next) != nullptr;) {
    const std::optional<OwnerLink> link = LinkOf(*chain.emplace_back(policy.FindOwned(*next)));
    next = link ? catalogue.Find(link->parent) : nullptr;
  }
  return chain;
}

bool IsOwnedByCondition(const ScopePolicy& policy, const Catalogue& catalogue, const Table& table) {
  const std::vector<const OwnedTable*> chain = RuleChain(policy, catalogue, table);
  return !chain.empty() && KindOfRule(*chain.back()) == RuleKind::kCondition;
}

std::vector<std::string> RuleIdentity(const OwnedTable& rule) {
  switch (KindOfRule(rule)) {
    case RuleKind::kSubjectColumn:
      return {rule.table, rule.column, "", ""};
    case RuleKind::kLink:
      return {rule.table, rule.column, rule.references->table, rule.references->column};
    case RuleKind::kCondition:
      return {rule.table, rule.condition};
  }
  throw std::logic_error("unknown kind of rule");
}

std::string OwnershipCondition(const ScopePolicy& policy, const Catalogue& catalogue,
                               const Table& table, std::string_view alias,
                               std::string_view subject) {
  const OwnedTable& rule = *policy.FindOwned(table);
  const std::string column = fmt::format("{}.{}", alias, QuoteIdentifier(rule.column));
  switch (KindOfRule(rule)) {
    case RuleKind::kSubjectColumn: {
      const Column* declared = table.FindColumn(rule.column);
      const bool as_text = declared != nullptr && HasNoAffinity(*declared);
      return fmt::format("{} = {}", as_text ? "CAST(" + column + " AS TEXT)" : column, subject);
    }
    case RuleKind::kLink: {
      const Table& parent = LinkedParent(policy, catalogue, rule);
      // The subquery is not correlated, so every link can use the same alias.
      return fmt::format("{} IN (SELECT parent.{} FROM {} AS parent WHERE {})", column,
                         QuoteIdentifier(rule.references->column), parent.Sql(),
                         OwnershipCondition(policy, catalogue, parent, "parent", subject));
    }
    case RuleKind::kCondition:
      return RowCondition(rule).Sql(catalogue, table, alias, subject);
  }
  throw std::logic_error("unknown kind of rule");
}

std::string ReadableOwnershipCondition(const ScopePolicy& policy, const Catalogue& catalogue,
                                       const Table& table, std::string_view subject,
                                       Engine engine) {
  const OwnedTable& rule = *policy.FindOwned(table);
  switch (KindOfRule(rule)) {
    case RuleKind::kSubjectColumn:
      return fmt::format("{} = {}", SqlNameOn(engine, rule.column), subject);
    case RuleKind::kLink: {
      const Table& parent = LinkedParent(policy, catalogue, rule);
      return fmt::format("{} IN (SELECT {} FROM {} WHERE {})", SqlNameOn(engine, rule.column),
                         SqlNameOn(engine, rule.references->column), SqlNameOn(engine, parent),
                         ReadableOwnershipCondition(policy, catalogue, parent, subject, engine));
    }
    case RuleKind::kCondition: {
      const RowCondition condition(rule);
      condition.TablesRead(catalogue);  // Advice that names a table out of reach cannot be taken.
      return "(" + condition.Text(subject) + ")";
    }
  }
  throw std::logic_error("unknown kind of rule");
}

}  // namespace gtest_ctx
