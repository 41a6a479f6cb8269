#include "harness/sample_rows.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "types/dialect.h"

namespace gtest_ctx::harness {
namespace {

std::vector<std::string> ShownColumns(const Table& table, const ScopePolicy& withheld) {
  std::vector<std::string> names;
  for (const Column& column : table.columns) {
    if (!withheld.IsHidden(table, column.name)) names.push_back(column.name);
  }
  return names;
}

std::string SampledColumns(const std::vector<std::string>& names, std::string_view form = "{}") {
  std::vector<std::string> terms;
  for (const std::string& name : names) {
    terms.push_back(fmt::format(fmt::runtime(form), "sampled." + QuoteIdentifier(name)));
  }
  return fmt::format("{}", fmt::join(terms, ", "));
}

// A total order of what is shown, so that the sample is the same under every query plan.
std::string SampleOrder(const Table& table, const std::vector<std::string>& shown, Engine engine) {
  const auto is_shown = [&](const std::string& name) {
    return std::ranges::count(shown, name) > 0;
  };
  if (!table.primary_key.empty() && std::ranges::all_of(table.primary_key, is_shown)) {
    return SampledColumns(table.primary_key);
  }
  const std::string_view whole_row = DialectOf(engine).row_as_text;
  if (whole_row.empty()) return SampledColumns(shown);
  if (shown.size() < table.columns.size()) return SampledColumns(shown, "CAST({} AS text)");
  return fmt::format(fmt::runtime(whole_row), "sampled");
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
  const std::vector<std::string> shown = ShownColumns(table, copy.withheld);
  const std::string columns =
      shown.size() == table.columns.size() ? "sampled.*" : SampledColumns(shown);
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
  const std::string rest =
      fmt::format(" FROM {} AS sampled{} ORDER BY {} LIMIT {}", table.Sql(), filter,
                  SampleOrder(table, shown, database.engine()), suite.sample_rows);

  Sample sample{.shown =
                    database.Run({.sql = "SELECT " + columns + flag + rest, .subject = subject})};
  if (sample.shown.error) return sample;
  if (owned != nullptr) sample.others = SplitOffOthers(sample.shown.data);
  // Whatever the policy says of a view, its definition may read anyone's rows.
  const bool is_view =
      table.kind == Table::Kind::kView || table.kind == Table::Kind::kMaterializedView;
  if ((unclassified || (copy.scope && is_view)) && !sample.shown.data.rows.empty() &&
      sample.others.rows.empty()) {
    sample.to_audit = "SELECT " + columns + rest;
  }
  return sample;
}

}  // namespace gtest_ctx::harness
