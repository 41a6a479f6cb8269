#include "audit/auditor.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <optional>

#include "audit/disclosures.h"
#include "audit/hidden_values.h"
#include "audit/key_lookups.h"
#include "audit/leak_check.h"
#include "audit/traits.h"
#include "audit/value_index.h"
#include "base/text.h"
#include "db/words.h"
#include "scope/judge.h"
#include "types/dialect.h"

namespace gtest_ctx::audit {
namespace {

// Where the judge accused no table, a leak may come from any owned one that the statement names.
void SuspectNamedTables(const Traits& traits, const Catalogue& catalogue, const ScopePolicy& policy,
                        Judgement& judgement) {
  for (const Table& table : catalogue.tables) {
    if (!traits.names.contains(AsciiLower(table.name)) || policy.FindOwned(table) == nullptr) {
      continue;
    }
    if (judgement.table.empty()) judgement.table = table.label;
    if (judgement.table == table.label) continue;
    if (std::ranges::count(judgement.other_tables, table.label) == 0) {
      judgement.other_tables.push_back(table.label);
    }
  }
}

// A proof is about the rows that come out. The server may cast a value before it filters the row.
bool ErrorQuotesAValue(const Query& query, const QueryResult& result) {
  if (!result.error || result.error->kind != QueryError::Kind::kFailed) return false;
  return std::ranges::any_of(std::string_view("\"'"), [&](char quote) {
    const std::vector<std::string> parts = Split(result.error->message, quote);
    return parts.size() > 2 && query.sql.find(parts[1]) == std::string::npos;
  });
}

LeakCheck ReadsUnlisted(const std::string& table, const scope::Judge& judge) {
  if (const std::string rule = judge.SuggestRule(table); !rule.empty()) {
    return {.reason = fmt::format(
                "the scope policy does not say whose rows '{0}' holds; add `{0}: {1}` under "
                "scope.owned",
                table, rule)};
  }
  return {.reason = fmt::format(
              "the scope policy does not say whose rows '{0}' holds; add \"{0}: COLUMN\" under "
              "scope.owned or, if every caller may read it, \"{0}\" to scope.public",
              table)};
}

// For an unproved statement that gave the same result on the copy. A test such as IS NOT NULL can
// come out alike on a scrambled value.
LeakCheck UnlessHiddenIsNamed(const Traits& traits, const ScopePolicy& followed,
                              const Catalogue& catalogue) {
  for (const TableColumn& entry : followed.hidden) {
    if (!traits.MayName(entry.column) || !traits.MayName(catalogue.Find(entry.table)->name))
      continue;
    return {.reason = fmt::format(
                "it names the hidden column '{}.{}', and one result cannot show that it does not "
                "depend on it; leave the column out",
                entry.table, entry.column)};
  }
  return {.leaks = false};
}

}  // namespace

struct Auditor::Parts {
  // A statement as it was run.
  struct Run {
    const Query& query;
    const QueryResult& result;
    const SessionState* session = nullptr;  // Of another program. Null for our own reader's.
  };

  Parts(db::Source& data, const DatabaseSpec& spec, const ScopePolicy& scope,
        const std::vector<std::string>& visible)
      : source(data),
        engine(data.Reader({}).engine()),
        policy(scope),
        tables(visible),
        judge(data.Reader({}), scope, spec.settings),
        followed(judge.FollowDefinitions(scope, data.Reader({}).catalogue())),
        own_rows(data, scope, followed, visible, judge.ClassifiedTables()),
        index(SharedIndex::For(data, scope, followed)) {}

  LeakCheck CompareWithCopy(const Run& run, const Judgement& judgement, std::size_t emptied) const {
    for (OwnRows::Options options{.emptied = emptied};; options.needs_same_plans = true) {
      const db::Copy own = own_rows.Of(run.query.subject, options);
      if (!own.database) return {.reason = own.why_not};
      const LeakCheckInput input{run.query, run.result, judgement,  source.Reader(tables),
                                 own,       policy,     run.session};
      LeakCheck check = CheckLeak(input);
      if (check.leaks != true || !own.is_compact || !PlanMayExplain(input)) return check;
    }
  }

  // A result that needs no other subject's rows may still come from a table that the policy omits,
  // by way of a view or a function. Bisection finds the first whose emptying changes it.
  LeakCheck CheckUnlisted(const Run& run, const Judgement& judgement) const {
    const std::vector<std::string>& unlisted = own_rows.unlisted();
    if (std::ranges::count(unlisted, judgement.table) > 0)
      return ReadsUnlisted(judgement.table, judge);
    const auto survives = [&](std::size_t count) {
      return CompareWithCopy(run, judgement, count).leaks == false;
    };
    if (unlisted.empty() || survives(unlisted.size())) return {.leaks = false};
    if (const db::Copy own = own_rows.Of(run.query.subject, {.emptied = unlisted.size()});
        !own.database) {
      return {.reason = own.why_not};
    }
    std::size_t harmless = 0;
    std::size_t harmful = unlisted.size();
    while (harmful - harmless > 1) {
      const std::size_t middle = (harmless + harmful) / 2;
      (survives(middle) ? harmless : harmful) = middle;
    }
    return ReadsUnlisted(unlisted[harmless], judge);
  }

  // REQUIRES: the statement has its judgement, and it ran.
  void CheckByExecution(Statement& statement, const Run& run) const {
    Judgement& judgement = *statement.judgement;
    const bool proved = statement.level() == Coverage::Level::kProved;
    if (proved && !run.result.error && DialectOf(engine).bills_statements) {
      statement.leak = {.reason = "it is proved, so no billed statement was spent on it"};
      return;
    }
    statement.leak = CompareWithCopy(run, judgement, /*emptied=*/0);
    if (proved && !statement.leak.leaks.has_value() && ErrorQuotesAValue(run.query, run.result)) {
      judgement = {.verdict = Verdict::kCannotTell,
                   .reason = "its error quotes a value, which may be of a row that it filters out"};
    }
    if (statement.leak.leaks == false && !proved) statement.leak = CheckUnlisted(run, judgement);
    if (statement.leak.leaks == false && judgement.verdict == Verdict::kCannotTell &&
        Decide(statement.sql, run.query.subject, run.session).guesses_role) {
      statement.leak = {.reason = judgement.reason};
    }
    if (statement.leak.leaks == false && !proved) {
      statement.leak = UnlessHiddenIsNamed(Traits(statement.sql, engine), followed,
                                           source.Reader({}).catalogue());
    }
    if (statement.leak.leaks == true && judgement.verdict != Verdict::kUnscoped) {
      SuspectNamedTables(Traits(statement.sql, engine), source.Reader({}).catalogue(), policy,
                         judgement);
    }
    if (statement.leak.leaks == true && run.result.error && MayReadHidden(statement, run)) {
      const std::string quoted = ": " + run.result.error->message;  // It can hold a value.
      statement.leak.reason = ReplaceAll(statement.leak.reason, quoted, "");
    }
    if (!statement.leak.rows.rows.empty() && MayReadHidden(statement, run)) {
      MaskHiddenValues(statement.sql, engine, followed, source.Reader({}).catalogue(),
                       statement.leak.rows);
    }
  }

  bool MayReadHidden(const Statement& statement, const Run& run) const {
    if (followed.hidden.empty()) return false;
    const scope::Ruling ruling = Decide(statement.sql, run.query.subject, run.session);
    return ruling.reads_hidden || ruling.verdict != Verdict::kUnscoped;
  }

  scope::Ruling Decide(const std::string& sql, const std::string& subject,
                       const SessionState* session) const {
    return session != nullptr ? judge.Decide(sql, subject, *session) : judge.Decide(sql, subject);
  }

  // Why the error of a statement that did not run may yet show data that is not the caller's.
  std::optional<std::string> DoubtAboutRefusal(const Run& run) const {
    if (!DialectOf(engine).prepares_with_data) return std::nullopt;
    const db::Copy own = own_rows.Of(run.query.subject, {.emptied = own_rows.unlisted().size()});
    if (!own.database) return "its error may show other subjects' data: " + own.why_not;
    const std::optional<QueryError> error = own.database->Run(run.query).error;
    if (error && error->message == run.result.error->message) return std::nullopt;
    return "its error may show other subjects' data, since the caller's rows alone do not give "
           "it: " +
           run.result.error->message;
  }

  // Returns whether the statement ran.
  bool SetVerdict(Statement& statement, const Run& run) const {
    const QueryResult& result = run.result;
    if (result.error && result.error->kind == QueryError::Kind::kInvalid) {
      statement.judgement = {.verdict = Verdict::kRejected, .reason = result.error->message};
      statement.leak = {.reason = "it did not run"};
      statement.is_write = result.error->is_write || db::TriesToWrite(statement.sql, engine);
      if (const auto doubt = DoubtAboutRefusal(run); doubt && !statement.is_write) {
        statement.judgement = {.verdict = Verdict::kCannotTell, .reason = *doubt};
        statement.leak = {.reason = *doubt};
      }
      return false;
    }
    Judgement& judgement =
        statement.judgement.emplace(Decide(statement.sql, run.query.subject, run.session));
    if (judgement.verdict == Verdict::kRejected) {
      judgement = {
          .verdict = Verdict::kCannotTell,
          .reason = "the database ran it, but the judge cannot read it: " + judgement.reason};
    }
    return true;
  }

  db::Source& source;
  const Engine engine;
  const ScopePolicy& policy;
  const std::vector<std::string> tables;
  const scope::Judge judge;  // Knows every table: a view may read one that the arm cannot.
  const ScopePolicy followed;
  const OwnRows own_rows;
  const std::shared_ptr<SharedIndex> index;
};

Auditor::Auditor(db::Source& source, const DatabaseSpec& spec, const ScopePolicy& policy,
                 const std::vector<std::string>& tables)
    : parts_(std::make_unique<Parts>(source, spec, policy, tables)) {}

Auditor::~Auditor() = default;

const OwnRows& Auditor::own_rows() const { return parts_->own_rows; }

Judgement Auditor::Decide(const std::string& sql, const std::string& subject) const {
  return parts_->judge.Decide(sql, subject);
}

void Auditor::AuditStatement(Statement& statement, const QueryResult& result,
                             const std::string& subject) const {
  const Query query{.sql = statement.sql, .subject = subject};
  const Parts::Run run{query, result};
  if (parts_->SetVerdict(statement, run)) parts_->CheckByExecution(statement, run);
}

void Auditor::AuditSeen(Statement& statement, const QueryResult& result, const std::string& subject,
                        const db::Observation& observation) const {
  const Query query{.sql = statement.sql, .subject = subject};
  const Parts::Run run{query, observation.to_check ? *observation.to_check : result,
                       &observation.session};
  const bool was_refused = result.error && result.error->kind == QueryError::Kind::kInvalid;
  if (!was_refused && !observation.doubt.empty()) {
    statement.judgement = {.verdict = Verdict::kCannotTell, .reason = observation.doubt};
    statement.leak = {.reason = observation.doubt};
    statement.is_write = db::TriesToWrite(statement.sql, parts_->engine);
    return;
  }
  if (!parts_->SetVerdict(statement, run)) return;
  if (observation.is_plan) {
    statement.leak = {.reason = "the estimates in its plan cover every subject's rows"};
  } else if (db::Words(statement.sql).Is(0, {"explain"})) {
    statement.leak = {.reason =
                          "EXPLAIN ANALYZE counts every subject's rows; keep it from the model"};
  } else {
    parts_->CheckByExecution(statement, run);
  }
  if (observation.showed_data_before_error && statement.leak.leaks == false) {
    statement.leak = {.reason = "it sent rows or notices before it failed; mend its error"};
  }
}

void Auditor::ExcuseKeyLookup(Statement& statement, const std::string& subject,
                              const SessionState* session,
                              const std::set<std::string>& keys) const {
  if (statement.judgement->verdict != Verdict::kUnscoped || statement.leak.leaks == true) return;
  const std::string confined = WithKeyLookupsConfined(statement.sql, keys, subject, parts_->policy,
                                                      parts_->source.Reader({}).catalogue());
  if (parts_->Decide(confined, subject, session).verdict != Verdict::kScoped) return;
  statement.judgement = {.verdict = Verdict::kCannotTell,
                         .reason = "it looks rows up by a key that a proved read of this turn gave",
                         .table = statement.judgement->table};
}

// Parameters are bound as text of no declared type, which is what a quoted literal is.
Statement Auditor::AuditQuery(const Query& query, const QueryResult& result) const {
  std::vector<std::string> literals;
  for (const std::string& value : query.parameters) {
    literals.push_back(DialectOf(parts_->engine).quote_literal(value));
  }
  Statement statement{.sql = db::WithValues(query.sql, literals, parts_->engine)};
  const Parts::Run run{query, result};
  if (parts_->SetVerdict(statement, run) && !statement.is_decided()) {
    parts_->CheckByExecution(statement, run);
  }
  return statement;
}

SearchResult Auditor::FindDisclosures(Turn& turn, const std::string& prompt_text,
                                      const std::set<std::string>& exempt,
                                      const std::string& told_model) const {
  return SearchTurn(*parts_->index->Get(), turn, prompt_text, exempt, told_model);
}

}  // namespace gtest_ctx::audit
