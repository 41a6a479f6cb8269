#include "db/proxy/interpreter.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "base/text.h"
#include "db/results.h"
#include "db/words.h"

namespace gtest_ctx::db::proxy {
namespace {

using ReadKind = PlainQuery::Kind;

// The shadow failed where the client's session did not.
class Diverged : public BadInput {
 public:
  using BadInput::BadInput;
};

bool Includes(std::vector<Row> all, std::vector<Row> some) {
  std::ranges::sort(all);
  std::ranges::sort(some);
  return std::ranges::includes(all, some);
}

QueryError ErrorOf(const postgres::ErrorReport& error, bool began) {
  return postgres::ErrorOf(error, began ? QueryError::Kind::kFailed : QueryError::Kind::kInvalid);
}

std::size_t BytesOf(const ResultSet& data) {
  std::size_t bytes = 0;
  for (const Row& row : data.rows) {
    for (const Value& value : row) bytes += sizeof(Value) + value.text.size();
  }
  return bytes;
}

// The shadow would wait for the client's own lock, or notify a second time.
bool OnlyActsOnOtherSessions(const Words& words) {
  const std::string& function = words.Meaning(1);
  return words.Is(0, {"select"}) && words.Closing(2) + 1 == words.size() &&
         (function == "pg_notify" || function.starts_with("pg_advisory_") ||
          function.starts_with("pg_try_advisory_")) &&
         !words.HasName({"set_config"});
}

// A syntax error anywhere stops a simple query before its first statement.
std::vector<std::string> StatementsOf(const Exchange& exchange) {
  const std::string& sql = exchange.portal->statement->sql;
  const std::optional<postgres::ErrorReport>& error = exchange.outcomes.front().error;
  std::vector<std::string> statements = SplitStatements(sql);
  if (statements.empty() || (error && error->state == "42601" && error->has_position)) return {sql};
  return statements;
}

}  // namespace

Interpreter::Interpreter(const Upstream& upstream, postgres::Keywords keywords)
    : upstream_(upstream),
      keywords_(std::move(keywords)),
      setting_names_(CustomSettingNames(keywords_.at("options"))) {}

std::vector<OrderedStatement> Interpreter::Interpret(const std::vector<Exchange>& exchanges,
                                                     const std::set<std::string>& setting_names) {
  setting_names_.insert(setting_names.begin(), setting_names.end());
  reads_.clear();
  open_.clear();
  kept_bytes_ = 0;
  try {
    for (const Exchange& exchange : exchanges) Add(exchange);
    if (shadow_ && !exchanges.empty()) shadow_->DisableIdleTimeouts();
  } catch (const Outage& outage) {
    LoseTrack(outage.what());
    throw;
  }
  std::vector<OrderedStatement> statements;
  for (Read& read : std::exchange(reads_, {})) statements.push_back(Finish(std::move(read)));
  return statements;
}

void Interpreter::LoseTrack(const std::string& cause) {
  shadow_.reset();
  if (!why_lost_.empty()) return;
  why_lost_ = fmt::format(
      "its session's role and settings are not known, because {}; have the program send only "
      "reads that can be run again",
      cause);
}

void Interpreter::Add(const Exchange& exchange) {
  if (!exchange.outcomes.empty() && why_lost_.empty() && !shadow_) {
    setting_names_.merge(shadow_.emplace(upstream_, keywords_).SettingsOfFunctions());
  }

  if (exchange.portal && !exchange.outcomes.empty()) {
    const std::vector<std::string> statements = StatementsOf(exchange);
    const Outcome& last = exchange.outcomes.back();
    const bool may_stop_early = last.error || !exchange.transaction_status;
    const bool fits = may_stop_early ? exchange.outcomes.size() <= statements.size()
                                     : exchange.outcomes.size() == statements.size();
    if (!fits) LoseTrack("the server split a query into other statements than we did");
    if (queries_.WasPrepared(exchange.portal->statement->name)) {
      LoseTrack("PREPARE took the name of one of the driver's statements");
    }
    for (std::size_t i = 0; i < exchange.outcomes.size(); ++i) {
      AddStatement(exchange, fits ? statements[i] : exchange.portal->statement->sql,
                   exchange.outcomes[i]);
    }
  } else if (!exchange.outcomes.empty()) {
    const Outcome& outcome = exchange.outcomes.front();
    if (!outcome.error || outcome.row_count > 0) {
      LoseTrack("it ran something that it had not sent as SQL");
      AddStatement(exchange, "-- A portal or a function call", outcome);
    } else if (shadow_) {
      shadow_->Abort();
    }
  }
  if (shadow_ && exchange.transaction_status == 'I') shadow_->End();
}

void Interpreter::AddStatement(const Exchange& exchange, const std::string& sql,
                               const Outcome& outcome) {
  Read read{.ordered = {exchange.order, {.sql = sql, .row_count = outcome.row_count}},
            .notices = outcome.notices};
  SeenStatement& seen = read.ordered.statement;
  if (outcome.error)
    seen.result.error = ErrorOf(*outcome.error, /*began=*/!outcome.failed_to_parse);
  if (FindNotUtf8(sql) != std::string::npos) LoseTrack("a statement is not in UTF-8");
  try {
    if (!shadow_) {
      seen.observation.doubt = why_lost_;
    } else if (outcome.error) {
      FollowFailure(*exchange.portal, outcome, read);
    } else {
      FollowSuccess(exchange.portal, outcome, read);
    }
  } catch (const BadInput& error) {
    LoseTrack(fmt::format("'{}' could not be run again: {}", Excerpt(sql, 80), error.what()));
    seen.observation.doubt = why_lost_;
  }
  if (!seen.sql.empty()) reads_.push_back(std::move(read));
}

// Writes the values in, and notes the state in which the statement starts.
void Interpreter::ReadSession(const Portal& portal, SeenStatement& seen) {
  shadow_->Begin();
  if (!shadow_->is_aborted()) state_ = shadow_->State(setting_names_);
  seen.observation.session = state_;
  if (!portal.values.empty()) {
    const std::vector<std::string> bound = SplitStatements(shadow_->WithValues(portal));
    if (bound.size() == 1) seen.sql = bound.front();
  }
  if (Words(seen.sql).HasName({"set", "set_config", "do"})) {
    setting_names_.merge(CustomSettingNames(seen.sql));
  }
}

// It is not run again: it may be slow, and whatever it changed has been undone.
void Interpreter::FollowFailure(const Portal& portal, const Outcome& outcome, Read& read) {
  SeenStatement& seen = read.ordered.statement;
  const bool showed_data = outcome.row_count > 0 || !outcome.notices.empty();
  try {
    ReadSession(portal, seen);
    const PlainQuery query = queries_.Find(seen.sql);
    seen.sql = query.sql;
    shadow_->Prepare(query.sql);
  } catch (const postgres::ServerError&) {
    seen.result.error = ErrorOf(*outcome.error, /*began=*/false);
  }
  if (showed_data) {
    seen.result.error->kind = QueryError::Kind::kFailed;
    seen.observation.showed_data_before_error = true;
  }
  read.notices.clear();
  shadow_->Abort();
}

// Leaves `read` with no SQL when it only continues an earlier one.
void Interpreter::FollowSuccess(const std::shared_ptr<const Portal>& portal, const Outcome& outcome,
                                Read& read) {
  SeenStatement& seen = read.ordered.statement;
  ReadSession(*portal, seen);
  const PlainQuery query = queries_.Find(seen.sql);
  const Words sent(seen.sql);
  const bool refuses_transaction = sent.Is(0, {"discard"});
  const bool moves_cursor = sent.Is(0, {"move"});
  queries_.Note(seen.sql);
  seen.sql = query.sql;
  read.kind = query.kind;
  if (query.kind == ReadKind::kBookkeeping) return;
  if (query.kind == ReadKind::kUnknown) {
    throw Diverged("its cursor or prepared statement was made out of our sight");
  }
  if (query.kind == ReadKind::kPlan) {
    seen.observation.is_plan = true;
    return;
  }

  const RowSource source =
      query.kind == ReadKind::kCursor ? RowSource(query.cursor) : RowSource(portal);
  const auto open = open_.find(source);
  // Rows are made as they are fetched, under the settings of that moment.
  if (open != open_.end() && reads_[open->second].ordered.statement.observation.session == state_) {
    Read& earlier = reads_[open->second];
    earlier.ordered.statement.row_count += outcome.row_count;
    if (!moves_cursor) TakeRows(*portal, outcome, earlier);
    seen.sql.clear();
    return;
  }

  if (refuses_transaction) shadow_->End();
  read.columns = shadow_->Prepare(query.sql);
  TakeRows(*portal, outcome, read);
  if (!read.columns.empty()) shadow_->Prepare(query.sql);  // Decoding may have displaced it.

  const bool may_continue = outcome.continues_portal || query.kind == ReadKind::kCursor;
  const bool is_part = may_continue || !outcome.is_complete || !read.has_rows;
  if (!is_part && OnlyActsOnOtherSessions(Words(query.sql))) return;
  const bool has_room = kept_bytes_ <= kMaxResultBytes;
  postgres::Answer answer = shadow_->Run(/*keeps_rows=*/is_part && has_room);
  kept_bytes_ += BytesOf(answer.result.data);
  if (shadow_->is_aborted() || shadow_->is_busy()) {
    const QueryError error = answer.result.error.value_or(QueryError{});
    LoseTrack(
        fmt::format("'{}' could not be run again: {}", Excerpt(query.sql, 80), error.message));
    // One that only took too long is still judged, in the state that it began in.
    if (error.kind == QueryError::Kind::kInvalid || error.kind == QueryError::Kind::kFailed) {
      seen.observation.doubt = why_lost_;
    }
  }
  if (!has_room) answer.result = TooLarge();
  if (!is_part) return;
  read.whole = std::move(answer);
  if (!portal->is_simple_query || query.kind == ReadKind::kCursor) open_[source] = reads_.size();
}

void Interpreter::TakeRows(const Portal& portal, const Outcome& outcome, Read& read) {
  const Formats& formats = portal.is_simple_query ? outcome.formats : portal.result_formats;
  read.has_rows &= outcome.holds_all_rows && read.kind != ReadKind::kCopy;
  std::optional<ResultSet> more =
      read.has_rows ? shadow_->Decode(outcome.rows, read.columns, formats) : std::nullopt;
  read.has_rows = more.has_value();
  if (!more) return;
  ResultSet& data = read.ordered.statement.result.data;
  data.columns = std::move(more->columns);
  std::ranges::move(more->rows, std::back_inserter(data.rows));
}

OrderedStatement Interpreter::Finish(Read read) {
  SeenStatement& seen = read.ordered.statement;
  Observation& observation = seen.observation;
  if (read.whole && !read.has_rows) {
    seen.result = std::move(read.whole->result);
    read.whole.reset();
  }
  const bool is_part_of_whole =
      read.whole &&
      (read.whole->result.error || Includes(read.whole->result.data.rows, seen.result.data.rows));
  if (is_part_of_whole) {
    observation.to_check = postgres::WithNoticesAsRows(*std::move(read.whole));
  } else if (!read.notices.empty()) {
    observation.to_check = postgres::WithNoticesAsRows({seen.result, std::move(read.notices)});
  }
  if (read.whole && !is_part_of_whole && read.kind == ReadKind::kCursor) {
    observation.doubt =
        "its cursor gave rows that its query does not give now; have the program fetch them "
        "with a plain query";
  }
  return std::move(read.ordered);
}

}  // namespace gtest_ctx::db::proxy
