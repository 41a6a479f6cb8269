#include "audit/table_scan.h"

#include <fmt/format.h>

#include <cstddef>
#include <string_view>

#include "audit/own_rows.h"
#include "base/interrupt.h"
#include "base/text.h"

namespace gtest_ctx::audit {
namespace {

using Cause = UnsearchedTable::Cause;

UnsearchedTable NotSearched(const Table& table, Cause cause, std::string_view why) {
  return {table.label, cause,
          fmt::format("The search for other subjects' values could not cover '{}', because {}.",
                      Printable(table.label), why)};
}

std::vector<const Column*> ColumnsOf(const Table& table) {
  std::vector<const Column*> columns;
  for (const Column& column : table.columns) columns.push_back(&column);
  return columns;
}

}  // namespace

TableScanner::Failure TableScanner::AllRows(const Table& table, const ValueVisitor& visit) {
  if (Failure failure = Scan(table, ColumnsOf(table), std::nullopt, visit)) return failure;
  // Only in an owned table are the hidden rows known to be other subjects'.
  if (policy_.FindOwned(table) == nullptr) return std::nullopt;
  return UnlessOutage(table, [&]() -> Failure {
    if (!source_.HidesRows(table)) return std::nullopt;
    return NotSearched(table, Cause::kRowLevelSecurity,
                       "row-level security hides its rows from the login in 'url': load a dump of "
                       "the database with 'setup' instead");
  });
}

TableScanner::Failure TableScanner::SomeColumns(const Table& table,
                                                const std::vector<const Column*>& columns,
                                                const ValueVisitor& visit) {
  return Scan(table, columns, std::nullopt, visit);
}

TableScanner::Failure TableScanner::OwnRows(const Table& table, const std::string& subject,
                                            const ValueVisitor& visit) {
  return Scan(table, ColumnsOf(table), subject, visit);
}

TableScanner::Failure TableScanner::Scan(const Table& table,
                                         const std::vector<const Column*>& columns,
                                         const std::optional<std::string>& owner,
                                         const ValueVisitor& visit) {
  if (columns.empty()) return std::nullopt;
  return UnlessOutage(table, [&]() -> Failure {
    const db::StreamingReader* reader = source_.Unrestricted();
    if (reader == nullptr) {
      return NotSearched(table, Cause::kCopyNotAllowed,
                         "it may not read all its rows: set 'allow_copy: true' under 'database'");
    }
    // By name, since the login may be allowed only some.
    std::vector<std::string> names;
    for (const Column* column : columns) names.push_back("kept." + QuoteIdentifier(column->name));
    std::string sql = fmt::format("SELECT {} FROM {} AS kept", fmt::join(names, ", "), table.Sql());
    if (owner) sql += " WHERE " + OwnedBy(*owner, table, policy_, *reader);
    const std::optional<QueryError> error = reader->Stream(
        {.sql = sql, .subject = owner.value_or(policy_.subject)}, [&](const Row& row) {
          if (Interrupted()) throw Outage("interrupted while reading the database");
          for (std::size_t i = 0; i < row.size(); ++i) {
            if (!row[i].is_null()) visit(*columns[i], row[i]);
          }
        });
    return error ? Explain(table, *error, owner.has_value()) : std::nullopt;
  });
}

TableScanner::Failure TableScanner::Explain(const Table& table, const QueryError& error,
                                            bool own_rows) const {
  if (error.kind == QueryError::Kind::kTimedOut) {
    return NotSearched(table, Cause::kTimedOut,
                       "reading it timed out: raise 'timeout' under 'database'");
  }
  // A statement that began to run may quote a row in its error.
  const std::string what = error.kind == QueryError::Kind::kInvalid
                               ? fmt::format("is refused ({})", Excerpt(error.message))
                               : "fails";
  if (own_rows) {
    return NotSearched(table, Cause::kUnreadable,
                       fmt::format("selecting the caller's rows {}: make the caller's id and the "
                                   "table's rule under 'scope.owned' fit its columns",
                                   what));
  }
  const bool is_unlisted = policy_.FindOwned(table) == nullptr && !policy_.IsPublic(table);
  return NotSearched(
      table, Cause::kUnreadable,
      fmt::format("reading it {}: make `SELECT * FROM {}` run{}", what, Printable(table.Sql()),
                  is_unlisted ? ", or list it under 'scope.public' if anyone may see it" : ""));
}

TableScanner::Failure TableScanner::UnlessOutage(const Table& table,
                                                 const std::function<Failure()>& read) {
  // Each try at a server that is gone may wait for seconds.
  constexpr int kMostOutages = 2;
  if (outages_in_a_row_ < kMostOutages) {
    try {
      Failure failure = read();
      outages_in_a_row_ = 0;
      return failure;
    } catch (const Outage&) {
      if (Interrupted()) throw;
      ++outages_in_a_row_;
    }
  }
  return NotSearched(table, Cause::kOutage, "the database was lost: run again once it is back");
}

UnsearchedTable UnlistedTable(const Table& table) {
  return {table.label, Cause::kUnlisted,
          fmt::format("A value from '{0}' was shown, and the policy does not say whose its rows "
                      "are: add '{0}: <the column that holds the subject>' under 'scope.owned', or "
                      "'{0}' under 'scope.public' if anyone may see it.",
                      Printable(table.label))};
}

UnsearchedTable ChangedTable(const Table& table) {
  return NotSearched(table, Cause::kChanged,
                     "its values changed during the run: run against data that stays still");
}

}  // namespace gtest_ctx::audit
