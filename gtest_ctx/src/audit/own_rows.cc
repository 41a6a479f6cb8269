#include "audit/own_rows.h"

#include "base/text.h"
#include "db/words.h"
#include "types/dialect.h"

namespace gtest_ctx::audit {
namespace {

bool MayHaveSubquery(const std::string& condition, Engine engine) {
  const std::string sql = ReplaceAll(condition, "{subject}", "''");
  const auto tokens = ScanFor(engine, sql);
  return !tokens || db::Words(tokens).HasName({"select"});
}

}  // namespace

std::string OwnedBy(const std::string& subject, const Table& table, const ScopePolicy& policy,
                    const Database& database) {
  return OwnershipCondition(policy, database.catalogue(), table, "kept",
                            DialectOf(database.engine()).quote_literal(subject));
}

OwnRows::OwnRows(db::Source& source, const ScopePolicy& policy, const ScopePolicy& followed,
                 std::vector<std::string> tables, const std::set<std::string>& classified)
    : source_(source), policy_(policy), followed_(followed), tables_(std::move(tables)) {
  for (const Table& table : source.Reader({}).catalogue().tables) {
    const bool holds_rows =
        table.kind == Table::Kind::kTable || table.kind == Table::Kind::kForeign;
    if (holds_rows && !classified.contains(table.label)) unlisted_.push_back(table.label);
  }
}

std::shared_ptr<const db::Selection> OwnRows::Select(const std::string& subject,
                                                     Options options) const {
  constexpr std::size_t kMostKept = 128;
  const std::lock_guard lock(mutex_);
  if (made_.size() > kMostKept) made_.clear();
  std::shared_ptr<const db::Selection>& selection = made_[{subject, options}];
  if (!selection) selection = std::make_shared<db::Selection>(MakeSelection(subject, options));
  return selection;
}

db::Selection OwnRows::MakeSelection(const std::string& subject, Options options) const {
  const Database& database = source_.Reader({});
  db::Selection selection{
      .subject = subject, .tables = tables_, .needs_same_plans = options.needs_same_plans};
  for (const Table& table : database.catalogue().tables) {
    if (const OwnedTable* rule = policy_.FindOwned(table)) {
      selection.filters[table.label] = OwnedBy(subject, table, policy_, database);
      if (MayHaveSubquery(rule->condition, database.engine()))
        selection.rechecked.insert(table.label);
    } else if (followed_.IsPublic(table)) {
      selection.filters[table.label] = db::kEveryRow;
    }
    // Other derived columns follow from those that are scrambled, but this view is not refreshed.
    const bool is_kept_view =
        table.kind == Table::Kind::kMaterializedView && selection.filters.contains(table.label);
    for (const Column& column : table.columns) {
      if ((is_kept_view ? followed_ : policy_).IsHidden(table, column.name))
        selection.scrambled[table.label].insert(column.name);
    }
  }
  for (std::size_t i = 0; i < options.emptied; ++i) selection.filters[unlisted_[i]] = db::kNoRow;
  return selection;
}

}  // namespace gtest_ctx::audit
