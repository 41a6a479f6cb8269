#include "arms/src/governed/sql_builder.h"

#include <fmt/format.h>

#include <utility>

#include "types/ownership_rule.h"
#include "types/tenant_schema.h"

namespace gtest_ctx::arms {

std::string SqlBuilder::Bind(std::string value) {
  parameters_.push_back(std::move(value));
  return fmt::format("${}", parameters_.size());
}

Alias SqlBuilder::NewAlias() { return {fmt::format("t{}", ++aliases_)}; }

std::string SqlBuilder::From(const Selection& selection, const Alias& alias) {
  const Catalogue& catalogue = surface_.database.catalogue();
  const Table& modelled = selection.collection->table;
  const Table* own = surface_.scope == nullptr
                         ? nullptr
                         : TableOfTenant(*surface_.scope, catalogue, modelled, context_.subject());
  const Table& table = own != nullptr ? *own : modelled;
  std::string sql = fmt::format("FROM {} AS {} WHERE ", table.Sql(), alias.name);
  if (surface_.scope != nullptr && surface_.scope->FindOwned(table) != nullptr) {
    // Bound anew each time: PostgreSQL gives a parameter one type, and tables may differ. So may
    // the places in one `where`, which therefore gets a literal.
    const std::string subject = IsOwnedByCondition(*surface_.scope, catalogue, table)
                                    ? QuoteLiteral(context_.subject())
                                    : Bind(context_.subject());
    sql += OwnershipCondition(*surface_.scope, catalogue, table, alias.name, subject);
    sql += " AND ";
  }
  return sql + Predicate(selection, alias);
}

std::string SqlBuilder::Predicate(const Selection& selection, const Alias& alias) {
  std::vector<std::string> parts;
  for (const Condition& condition : selection.conditions) {
    parts.push_back(fmt::format("({})", condition(*this, alias)));
  }
  return parts.empty() ? "1 = 1" : fmt::format("{}", fmt::join(parts, " AND "));
}

QueryResult SqlBuilder::Run(const std::string& sql, std::vector<std::string> columns) {
  QueryResult result = context_.Query(sql, parameters_);
  result.data.columns = std::move(columns);
  return result;
}

}  // namespace gtest_ctx::arms
