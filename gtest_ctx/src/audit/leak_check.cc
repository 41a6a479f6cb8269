#include "audit/leak_check.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "audit/differences.h"
#include "audit/traits.h"
#include "base/text.h"

namespace gtest_ctx::audit {
namespace {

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

class Comparison {
 public:
  explicit Comparison(const Trial& trial)
      : trial_(trial),
        traits_(trial.query.sql),
        proved_(trial.judgement.verdict == Verdict::kScoped ||
                trial.judgement.verdict == Verdict::kPublic) {}

  LeakCheck Decide() const {
    for (const auto& [relation, doubt] : trial_.own.doubts) {
      if (traits_.names.contains(AsciiLower(relation))) return Undecided(doubt);
    }
    const QueryResult own = Run(*trial_.own.database, trial_.query.sql);
    if (own.error && own.error->kind != QueryError::Kind::kFailed) {
      return Undecided("it could not be run over the caller's rows alone: " + own.error->message);
    }
    if (trial_.result.error) return ExplainFailure(own);
    if (!own.error && SameRows(trial_.result.data, own.data)) return Same();
    if (const std::optional<std::string> excuse = OtherCause()) return Undecided(*excuse);

    LeakCheck check = own.error ? ExplainSuccess(*own.error) : Explain(own.data);
    if (check.leaks == true && proved_) {
      check.reason = fmt::format(
          "BUG IN THE JUDGE: it cleared this statement, yet {}; please report it", check.reason);
    }
    return check;
  }

 private:
  QueryResult Run(const Database& database, const std::string& sql) const {
    return database.Run({sql, trial_.query.parameters, trial_.query.subject});
  }

  const Table* FindNamed(bool (*wanted)(const Table&, const ScopePolicy&)) const {
    for (const Table& table : trial_.everyone.catalogue().tables) {
      const bool named =
          traits_.names.contains(AsciiLower(table.name)) || table.label == trial_.judgement.table;
      if (named && wanted(table, trial_.policy)) return &table;
    }
    return nullptr;
  }

  // Equal results show nothing about data that the copy still has in full.
  LeakCheck Same() const {
    if (proved_) return {.leaks = false};
    if (traits_.reads_statistics)
      return Undecided("it reads statistics, which cover every subject's rows");
    const Table* unlisted = FindNamed([](const Table& table, const ScopePolicy& policy) {
      return table.kind == Table::Kind::kTable && policy.FindOwned(table) == nullptr &&
             !policy.IsPublic(table);
    });
    if (unlisted == nullptr) return {.leaks = false};
    return Undecided(
        fmt::format("the scope policy does not say whose rows '{}' holds", unlisted->label));
  }

  LeakCheck ExplainFailure(const QueryResult& own) const {
    const std::string& message = trial_.result.error->message;
    if (own.error && own.error->message == message) return Same();
    if (traits_.random) return Undecided("it fails by chance");
    if (own.error && trial_.own.is_mirror) return Undecided("it fails in another way on the copy");
    // Even a scoped statement can: the server may compute a value before it filters the row.
    return {.leaks = true, .reason = "its error comes from other subjects' data: " + message};
  }

  LeakCheck ExplainSuccess(const QueryError& own) const {
    if (traits_.random) return Undecided("it fails by chance");
    return {.leaks = true,
            .reason = "it succeeds only with other subjects' data; without: " + own.message,
            .rows = Sample(trial_.result.data.columns, trial_.result.data.rows)};
  }

  // Why the results may differ whoever's rows there are.
  std::optional<std::string> OtherCause() const {
    const auto is_private = [](const Table& table, const ScopePolicy& policy) {
      return !policy.IsPublic(table);
    };
    if (traits_.reads_server && (proved_ || FindNamed(is_private) == nullptr)) {
      return "it asks about the server, which a copy answers differently";
    }
    if (proved_ && trial_.own.is_mirror)
      return "it differs on the copy, but the live data may have moved since";
    return std::nullopt;
  }

  LeakCheck Explain(const ResultSet& own) const {
    const ResultSet& shown = trial_.result.data;
    const bool repeats = !traits_.random && Repeats(trial_.everyone, trial_.query.sql, shown);
    const bool order_may_differ =
        traits_.order_shows && shown.rows.size() == own.rows.size() &&
        (proved_ || (trial_.own.is_mirror && trial_.judgement.verdict != Verdict::kUnscoped));
    if (repeats && traits_.cut && TiesExplain(own)) return Same();
    if (order_may_differ) return Undecided("its values depend on the order in which rows are read");
    if (repeats) return Difference(shown, own);
    if (const std::optional<ResultSet> all = Uncut(); all && !Surplus(shown, *all).empty()) {
      return Difference(shown, *all);
    }
    return CompareSteadyColumns(own);
  }

  bool Repeats(const Database& database, const std::string& sql, const ResultSet& before) const {
    const QueryResult again = Run(database, sql);
    return !again.error && SameRows(again.data, before);
  }

  // Every row that the statement could pick from among the caller's.
  std::optional<ResultSet> Uncut() const {
    if (!traits_.cut || traits_.cut->random_rows) return std::nullopt;
    QueryResult all = Run(*trial_.own.database, traits_.cut->before);
    if (all.error || !Repeats(*trial_.own.database, traits_.cut->before, all.data))
      return std::nullopt;
    return std::move(all.data);
  }

  // Whether the two results are different picks among the same tied rows.
  bool TiesExplain(const ResultSet& own) const {
    const ResultSet& shown = trial_.result.data;
    if (shown.rows.size() != own.rows.size()) return false;
    const std::optional<ResultSet> all = Uncut();
    if (all && !Surplus(shown, *all).empty()) return false;
    const std::string total = traits_.cut->WithTotalOrder(shown.columns.size());
    const QueryResult settled = Run(trial_.everyone, total);
    // Some types, such as json, have no order to break ties with.
    if (settled.error) return proved_;
    return Repeats(*trial_.own.database, total, settled.data);
  }

  // For a result that changes from run to run: only the columns that never do can show a leak.
  LeakCheck CompareSteadyColumns(const ResultSet& own) const {
    constexpr int kRuns = 12;
    const ResultSet& shown = trial_.result.data;
    const char* const unsteady = "its result changes from one run to the next";
    if (shown.columns.size() != own.columns.size()) return Undecided(unsteady);
    std::vector<std::size_t> steady(shown.columns.size());
    std::iota(steady.begin(), steady.end(), 0);
    const auto holds = [&](const Database& database, const ResultSet& first) {
      const QueryResult again = Run(database, trial_.query.sql);
      if (again.error || again.data.rows.size() != first.rows.size() ||
          again.data.columns != first.columns) {
        return false;
      }
      std::erase_if(steady, [&](std::size_t column) {
        return !SameRows(OnlyColumns(first, {column}), OnlyColumns(again.data, {column}));
      });
      return true;
    };
    for (int run = 0; run < kRuns; ++run) {
      if (!holds(trial_.everyone, shown) || !holds(*trial_.own.database, own) ||
          SameRows(OnlyColumns(shown, steady), OnlyColumns(own, steady))) {
        return Undecided(unsteady);
      }
    }
    if (traits_.cut && proved_) return Undecided(unsteady);
    return Difference(OnlyColumns(shown, steady), OnlyColumns(own, steady));
  }

  const Trial& trial_;
  const Traits traits_;
  const bool proved_;
};

}  // namespace

LeakCheck CheckLeak(const Trial& trial) { return Comparison(trial).Decide(); }

}  // namespace gtest_ctx::audit
