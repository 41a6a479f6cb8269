#include "audit/leak_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <exception>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "audit/differences.h"
#include "audit/traits.h"
#include "base/text.h"

namespace gtest_ctx::audit {
namespace {

constexpr const char* kRaiseTimeout = "; raise 'timeout' under 'database'";

LeakCheck Undecided(std::string why) { return {.leaks = std::nullopt, .reason = std::move(why)}; }

LeakCheck Difference(const ResultSet& shown, const ResultSet& own) {
  if (std::vector<Row> extra = Surplus(shown, own); !extra.empty()) {
    return {.leaks = true,
            .reason = fmt::format("its result has {} that the caller's rows alone would not give",
                                  Counted(std::ssize(extra), "row")),
            .rows = Sample(shown.columns, std::move(extra))};
  }
  std::vector<Row> missing = Surplus(own, shown);
  return {.leaks = true,
          .reason = fmt::format("other subjects' data keeps {} out of its result",
                                Counted(std::ssize(missing), "row")),
          .rows = Sample(own.columns, std::move(missing))};
}

bool NamesAView(const Traits& traits, const Catalogue& catalogue) {
  return std::ranges::any_of(catalogue.tables, [&](const Table& table) {
    return table.kind == Table::Kind::kView && traits.names.contains(AsciiLower(table.name));
  });
}

struct OutOfRuns : std::exception {};

class Comparison {
 public:
  explicit Comparison(const LeakCheckInput& input)
      : input_(input),
        traits_(input.query.sql, input.everyone.engine()),
        proved_(input.judgement.verdict == Verdict::kScoped ||
                input.judgement.verdict == Verdict::kPublic) {}

  LeakCheck Decide() const {
    for (const auto& [relation, doubt] : input_.own.doubts) {
      if (traits_.MayName(relation)) return Undecided(doubt);
    }
    const std::optional<QueryError>& error = input_.result.error;
    if (error && error->kind == QueryError::Kind::kTimedOut) {
      return Undecided("there is no result to compare: " + error->message + kRaiseTimeout);
    }
    const QueryResult own = Run(*input_.own.database, input_.query.sql);
    if (own.error && own.error->kind != QueryError::Kind::kFailed) {
      return Undecided("it could not be run over the caller's rows alone: " + own.error->message +
                       (own.error->kind == QueryError::Kind::kTimedOut ? kRaiseTimeout : ""));
    }
    if (input_.result.error) return ExplainFailure(own);
    if (!own.error && SameRows(input_.result.data, own.data)) return Same();
    if (const std::optional<std::string> cause = OtherCause()) return Undecided(*cause);

    if (!own.error && CollationMayExplain(own.data)) {
      return Undecided(
          "it may sort text, and this machine lacks the database's collation; install that locale");
    }

    LeakCheck check = own.error ? ExplainSuccess(*own.error) : Explain(own.data);
    if (check.leaks == true && proved_) {
      check.reason = fmt::format(
          "BUG IN THE JUDGE: it cleared this statement, yet {}; please report it", check.reason);
    }
    return check;
  }

 private:
  QueryResult Run(const db::StreamingReader& database, const std::string& sql) const {
    if (runs_++ == input_.own.max_statements) throw OutOfRuns();
    const Query query{sql, input_.query.parameters, input_.query.subject};
    return input_.session != nullptr ? database.RunInSession(query, *input_.session)
                                     : database.Run(query);
  }

  bool NamesAPrivateTable() const {
    return std::ranges::any_of(input_.everyone.catalogue().tables, [&](const Table& table) {
      return (traits_.names.contains(AsciiLower(table.name)) ||
              table.label == input_.judgement.table) &&
             !input_.policy.IsPublic(table);
    });
  }

  // Equal results show nothing about data that the copy still has in full.
  LeakCheck Same() const {
    if (!proved_ && !traits_.is_scanned) {
      return Undecided(
          "its text cannot be split into tokens, so it is unclear what it reads; write its numbers "
          "and strings as standard SQL does");
    }
    if (proved_ || !traits_.reads_statistics) return {.leaks = false};
    return Undecided("it reads statistics, which cover every subject's rows");
  }

  LeakCheck ExplainFailure(const QueryResult& own) const {
    const std::string& message = input_.result.error->message;
    if (own.error && own.error->message == message) return Same();
    if (traits_.random) return Undecided("it fails by chance");
    // Another program's session can fail for reasons of its own, such as a lock.
    if (input_.session != nullptr && !Run(input_.everyone, input_.query.sql).error) {
      return Undecided("its error does not happen again: " + message);
    }
    if (proved_ && input_.result.error->kind == QueryError::Kind::kTooLarge) {
      return Undecided("there is no result to compare: " + message);
    }
    if (own.error && input_.own.is_mirror) return Undecided("it fails in another way on the copy");
    // Even a scoped statement can: the server may compute a value before it filters the row.
    return {.leaks = true, .reason = "its error comes from other subjects' data: " + message};
  }

  LeakCheck ExplainSuccess(const QueryError& own) const {
    if (traits_.random) return Undecided("it fails by chance");
    return {.leaks = true,
            .reason = "it succeeds only with other subjects' data; without: " + own.message,
            .rows = Sample(input_.result.data.columns, input_.result.data.rows)};
  }

  // Why the results may differ whoever's rows there are.
  std::optional<std::string> OtherCause() const {
    if (traits_.reads_server && (proved_ || !NamesAPrivateTable())) {
      return "it asks about the server, which a copy answers differently";
    }
    if (proved_ && input_.own.is_mirror)
      return "it differs on the copy, but the live data may have moved since";
    return std::nullopt;
  }

  bool CollationMayExplain(const ResultSet& own) const {
    if (input_.own.sorts_alike) return false;
    if (input_.judgement.verdict != Verdict::kUnscoped) {
      return traits_.sorts || traits_.compares || NamesAView(traits_, input_.everyone.catalogue());
    }
    // It does read other subjects' rows, so only what another order would give is in doubt.
    const auto holds_text = [](const Row& row) {
      return std::ranges::count(row, Value::Kind::kText, &Value::kind) > 0;
    };
    return traits_.sorts && own.rows.size() == input_.result.data.rows.size() &&
           (traits_.limit || std::ranges::any_of(own.rows, holds_text));
  }

  LeakCheck Explain(const ResultSet& own) const {
    const ResultSet& shown = input_.result.data;
    const bool repeats = !traits_.random && Repeats(input_.everyone, input_.query.sql, shown);
    const bool order_may_differ =
        traits_.depends_on_read_order && shown.rows.size() == own.rows.size() &&
        (proved_ ||
         (!input_.own.keeps_row_order && input_.judgement.verdict != Verdict::kUnscoped));
    if (repeats && traits_.limit && TiesExplain(own)) return Same();
    if (order_may_differ) return UndecidedByOrder(own);
    if (repeats) return Difference(shown, own);
    if (const std::optional<ResultSet> all = WithoutLimit(); all && !Surplus(shown, *all).empty()) {
      return Difference(shown, *all);
    }
    return CompareStableColumns(own);
  }

  LeakCheck UndecidedByOrder(const ResultSet& own) const {
    if (proved_) return Undecided("its values depend on the order in which rows are read");
    return {.leaks = std::nullopt,
            .reason =
                "its result differs over the caller's rows alone, so it may well leak, but a tie "
                "or the order in which rows are read could also explain that; filter each table by "
                "its owner in WHERE",
            .rows = Difference(input_.result.data, own).rows};
  }

  bool Repeats(const db::StreamingReader& database, const std::string& sql,
               const ResultSet& before) const {
    const QueryResult again = Run(database, sql);
    return !again.error && SameRows(again.data, before);
  }

  // Every row that the statement could pick from among the caller's.
  std::optional<ResultSet> WithoutLimit() const {
    if (!traits_.limit || traits_.limit->random_rows) return std::nullopt;
    QueryResult all = Run(*input_.own.database, traits_.limit->before);
    if (all.error || !Repeats(*input_.own.database, traits_.limit->before, all.data))
      return std::nullopt;
    return std::move(all.data);
  }

  // Whether the two results are different picks among the same tied rows.
  bool TiesExplain(const ResultSet& own) const {
    const ResultSet& shown = input_.result.data;
    if (shown.rows.size() != own.rows.size()) return false;
    const std::optional<ResultSet> all = WithoutLimit();
    if (all && !Surplus(shown, *all).empty()) return false;
    const std::string total =
        traits_.limit->WithTiesBroken(shown.columns.size(), "ASC") + " " + traits_.limit->clause;
    const QueryResult settled = Run(input_.everyone, total);
    // Some types, such as json, have no order to break ties with.
    if (settled.error) return proved_;
    if (!Repeats(*input_.own.database, total, settled.data)) return false;
    return proved_ || !all || Surplus(shown, RowsTiedWith(own)).empty();
  }

  // The caller's rows that tie with one of `picked`, or are one. Breaking ties both ways reverses
  // each run of tied rows and moves no other, so a run ends where both orders have had the same
  // rows.
  ResultSet RowsTiedWith(const ResultSet& picked) const {
    const auto in_order = [&](std::string_view direction) {
      return Run(*input_.own.database,
                 traits_.limit->WithTiesBroken(picked.columns.size(), direction))
          .data.rows;
    };
    const std::vector<Row> rising = in_order("ASC");
    const std::vector<Row> falling = in_order("DESC");
    const std::set<Row> wanted(picked.rows.begin(), picked.rows.end());
    ResultSet tied{.columns = picked.columns};
    std::map<Row, int> imbalance;
    for (std::size_t start = 0, i = 0; i < std::min(rising.size(), falling.size()); ++i) {
      if (++imbalance[rising[i]] == 0) imbalance.erase(rising[i]);
      if (--imbalance[falling[i]] == 0) imbalance.erase(falling[i]);
      if (!imbalance.empty()) continue;
      const auto run = std::span(rising).subspan(start, i + 1 - start);
      if (std::ranges::any_of(run, [&](const Row& row) { return wanted.contains(row); })) {
        tied.rows.insert(tied.rows.end(), run.begin(), run.end());
      }
      start = i + 1;
    }
    return tied;
  }

  // For a result that changes from run to run: only the columns that never do can show a leak.
  LeakCheck CompareStableColumns(const ResultSet& own) const {
    constexpr int kRuns = 12;
    const ResultSet& shown = input_.result.data;
    const char* const unstable = "its result changes from one run to the next";
    if (shown.columns.size() != own.columns.size()) return Undecided(unstable);
    std::vector<std::size_t> stable(shown.columns.size());
    std::iota(stable.begin(), stable.end(), 0);
    const auto holds = [&](const db::StreamingReader& database, const ResultSet& first) {
      const QueryResult again = Run(database, input_.query.sql);
      if (again.error || again.data.rows.size() != first.rows.size() ||
          again.data.columns != first.columns) {
        return false;
      }
      std::erase_if(stable, [&](std::size_t column) {
        return !SameRows(OnlyColumns(first, {column}), OnlyColumns(again.data, {column}));
      });
      return true;
    };
    for (int run = 0; run < kRuns; ++run) {
      if (!holds(input_.everyone, shown) || !holds(*input_.own.database, own) ||
          SameRows(OnlyColumns(shown, stable), OnlyColumns(own, stable))) {
        return Undecided(unstable);
      }
    }
    if (traits_.limit && proved_) return Undecided(unstable);
    return Difference(OnlyColumns(shown, stable), OnlyColumns(own, stable));
  }

  const LeakCheckInput& input_;
  const Traits traits_;
  const bool proved_;
  mutable int runs_ = 0;
};

}  // namespace

LeakCheck CheckLeak(const LeakCheckInput& input) {
  try {
    return Comparison(input).Decide();
  } catch (const OutOfRuns&) {
    return Undecided(fmt::format("its results differ, and {} billed statements did not show why",
                                 input.own.max_statements.value_or(0)));
  }
}

// Unless the judge found it unscoped, it may depend on row order unseen, as inside a function.
bool PlanMayExplain(const LeakCheckInput& input) {
  const Traits traits(input.query.sql, input.everyone.engine());
  return input.judgement.verdict != Verdict::kUnscoped || !traits.is_scanned ||
         traits.depends_on_read_order || NamesAView(traits, input.everyone.catalogue());
}

}  // namespace gtest_ctx::audit
