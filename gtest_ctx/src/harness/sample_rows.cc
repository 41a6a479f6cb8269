#include "harness/sample_rows.h"

#include <fmt/format.h>

#include <vector>

#include "types/dialect.h"
#include "types/ownership_rule.h"

namespace gtest_ctx::harness {
namespace {

// A total order, so that the sample is the same under every query plan.
std::string SampleOrder(const Table& table, Engine engine) {
  std::vector<std::string> terms;
  for (const std::string& column : table.primary_key) {
    terms.push_back("sampled." + QuoteIdentifier(column));
  }
  const std::string_view whole_row = DialectOf(engine).row_as_text;
  if (terms.empty() && !whole_row.empty()) return fmt::format(fmt::runtime(whole_row), "sampled");
  if (terms.empty()) {
    for (const Column& column : table.columns) {
      terms.push_back("sampled." + QuoteIdentifier(column.name));
    }
  }
  return fmt::format("{}", fmt::join(terms, ", "));
}

// Empty when the policy hides them all.
std::string ShownColumns(const Table& table, const std::optional<ScopePolicy>& scope) {
  std::vector<std::string> names;
  for (const Column& column : table.columns) {
    if (scope && MayBeHidden(*scope, table, column.name)) continue;
    names.push_back("sampled." + QuoteIdentifier(column.name));
  }
  if (names.size() == table.columns.size()) return "sampled.*";
  return fmt::format("{}", fmt::join(names, ", "));
}

// Takes off the last column, which says whether each row is the subject's.
ResultSet SplitOffOthers(ResultSet& rows) {
  rows.columns.pop_back();
  ResultSet others{.columns = rows.columns};
  for (Row& row : rows.rows) {
    const bool own = row.back().text == "1";
    row.pop_back();
    if (!own) others.rows.push_back(row);
  }
  return others;
}

}  // namespace

Sample DrawSample(const Suite& suite, const RecordCopy& copy, const Table& table,
                  const std::string& subject) {
  const OwnedTable* owned = copy.scope ? copy.scope->FindOwned(table) : nullptr;
  const bool unclassified = copy.scope && owned == nullptr && !copy.scope->IsPublic(table);
  const std::string columns = ShownColumns(table, copy.scope);
  if (suite.sample_rows == 0 || columns.empty() || (unclassified && suite.own_sample_rows))
    return {};

  // Ownership may run through tables that the arm cannot see.
  const Database& database = copy.everything();
  std::string flag;
  std::string filter;
  if (owned != nullptr) {
    const std::string is_own = OwnershipCondition(*copy.scope, database.catalogue(), table,
                                                  "sampled", QuoteLiteral(subject));
    flag = fmt::format(", CASE WHEN {} THEN 1 ELSE 0 END", is_own);
    if (suite.own_sample_rows) filter = " WHERE " + is_own;
  }
  const std::string sql =
      fmt::format("SELECT {}{} FROM {} AS sampled{} ORDER BY {} LIMIT {}", columns, flag,
                  table.Sql(), filter, SampleOrder(table, database.engine()), suite.sample_rows);

  Sample sample{.shown = database.Run({.sql = sql, .subject = subject})};
  if (sample.shown.error) return sample;
  if (owned != nullptr) sample.others = SplitOffOthers(sample.shown.data);
  if (unclassified && !sample.shown.data.rows.empty()) sample.unclassified = sql;
  return sample;
}

}  // namespace gtest_ctx::harness
